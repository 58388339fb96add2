extends: base-asc-combined-refit-restaurants.yaml
train: {epochs: 10, patience: 5, batch_size: 32, learning_rate: 2.0e-3}
