extends: ../plain/base-asc-laptops.yaml
model: {distance_bias: false, classify_aspect: false}
train.augment: 0
