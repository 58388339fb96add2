extends: base-asc-plain-laptops.yaml
train.augment: 0.5
