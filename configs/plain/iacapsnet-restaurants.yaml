# The preset with an unweighted loss and no refit, and with one rate for all weights.
extends: ../tables/iacapsnet-restaurants.yaml
train: {class_balance: 0, even_batches: false, refit: false, refit_epochs: 0, routing_rate_factor: 1}
