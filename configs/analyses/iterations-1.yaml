# The IACapsNet paper's Figure 3.
extends: ../tables/iacapsnet-restaurants.yaml
model.capsules.iterations: 1
