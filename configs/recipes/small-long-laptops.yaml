extends: small-warm-laptops.yaml
train.epochs: 10
