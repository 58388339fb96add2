# The IACapsNet paper's Figure 3.
extends: ../plain/iacapsnet-restaurants.yaml
model.capsules.iterations: 4
