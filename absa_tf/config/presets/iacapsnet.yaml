# Du et al. 2019: two BiLSTMs, primary capsules, interactive attention and EM routing.
extends: base-asc
model:
  head: capsules
  dropout: 0.3
  distance_bias: false
  classify_aspect: false
  bilstm: {aspect_encoder: true}
train:
  routing_rate_factor: 30
