extends: base-asc-restaurants.yaml
model: {head: capsules, distance_bias: false, classify_aspect: false, bilstm: {aspect_encoder: true}}
train.routing_rate_factor: 30
