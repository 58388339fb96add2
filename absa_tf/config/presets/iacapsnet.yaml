# Du et al. 2019: two BiLSTMs, primary capsules, interactive attention and EM routing.
# On dev, the spread loss beat cross-entropy, and a distance bias did not help.
extends: base-asc
model:
  head: capsules
  dropout: 0.3
  distance_bias: false
  classify_aspect: false
  bilstm: {aspect_encoder: true}
train:
  routing_rate_factor: 30  # Better on held-out Restaurants and level on Laptops, within noise.
