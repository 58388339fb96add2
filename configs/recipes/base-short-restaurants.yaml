extends: ../base/restaurants.yaml
train: {epochs: 3, tag_weight: 3}
