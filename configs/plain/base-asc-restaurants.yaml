# The preset with an unweighted loss and no refit.
extends: ../tables/base-asc-restaurants.yaml
train: {class_balance: 0, even_batches: false, refit: false, refit_epochs: 0}
