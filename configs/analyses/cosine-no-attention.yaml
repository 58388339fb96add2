# The IACapsNet paper's Table 3: cosine routing with even word weights.
extends: cosine-routing.yaml
model.capsules.attention: false
