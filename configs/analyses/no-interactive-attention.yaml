# The IACapsNet paper's Table 3: EM routing with even word weights.
extends: ../tables/iacapsnet-restaurants.yaml
model.capsules.attention: false
