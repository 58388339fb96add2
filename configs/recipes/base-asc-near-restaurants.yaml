extends: base-asc-plain-restaurants.yaml
model: {distance_bias: true, classify_aspect: true}
