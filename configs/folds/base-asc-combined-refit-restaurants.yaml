extends: base-asc-plain-restaurants.yaml
train: {epochs: 12, batch_size: 16, schedule: linear, choose_after: 0.5, patience: 12, class_balance: 0.5, even_batches: true, refit: true, refit_epochs: 3}
