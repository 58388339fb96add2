extends: small-plain-restaurants.yaml
train.augment: 0.5
