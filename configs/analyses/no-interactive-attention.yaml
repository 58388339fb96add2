# The IACapsNet paper's Table 3: EM routing with even word weights.
extends: ../plain/iacapsnet-restaurants.yaml
model.capsules.attention: false
