extends: base-asc-near-restaurants.yaml
train: {batch_size: 16, patience: 15, learning_rate: 2.0e-3, schedule: linear}
