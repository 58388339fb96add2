extends: small-plain.yaml
train.augment: 0.5
