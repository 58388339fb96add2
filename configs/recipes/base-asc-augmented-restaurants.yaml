extends: base-asc-plain-restaurants.yaml
train.augment: 0.5
