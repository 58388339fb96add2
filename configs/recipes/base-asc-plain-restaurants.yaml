extends: ../plain/base-asc-restaurants.yaml
model: {distance_bias: false, classify_aspect: false}
train.augment: 0
