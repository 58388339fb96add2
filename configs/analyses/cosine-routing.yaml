# The IACapsNet paper's Table 3: cosine routing in place of EM.
extends: ../plain/iacapsnet-restaurants.yaml
model.capsules.routing: cosine
