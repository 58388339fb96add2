extends: small-augmented-laptops.yaml
train.tag_weight: 12
