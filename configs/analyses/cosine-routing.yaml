# The IACapsNet paper's Table 3: cosine routing in place of EM.
extends: ../tables/iacapsnet-restaurants.yaml
model.capsules.routing: cosine
