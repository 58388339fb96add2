extends: base-asc-combined-restaurants.yaml
train: {augment: 0.5, contrast: 0, negate: 1}
