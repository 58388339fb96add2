extends: base-asc-combined-refit-restaurants.yaml
train: {refit: false, refit_epochs: 0, augment: 0.5, contrast: 0, negate: 1}
