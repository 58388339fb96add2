extends: base-asc-plain-laptops.yaml
model: {distance_bias: true, classify_aspect: true}
