extends: small-warm-restaurants.yaml
train.tag_weight: 12
