extends: small-tags-laptops.yaml
train: {epochs: 8, warm_share: 0.25}
