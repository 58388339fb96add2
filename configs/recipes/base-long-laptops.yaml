extends: ../base/laptops.yaml
train: {epochs: 4, tag_weight: 12}
