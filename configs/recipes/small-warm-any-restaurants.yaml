extends: small-warm-restaurants.yaml
train.contrast: 0
