extends: base-asc-plain-restaurants.yaml
train: {epochs: 20, batch_size: 12, schedule: linear, choose_after: 0.5, patience: 20}
