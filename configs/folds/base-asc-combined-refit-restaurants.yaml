extends: base-asc-combined-restaurants.yaml
train: {refit: true, refit_epochs: 3}
