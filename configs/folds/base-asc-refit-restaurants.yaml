extends: base-asc-short-restaurants.yaml
train: {refit: true, refit_epochs: 3}
