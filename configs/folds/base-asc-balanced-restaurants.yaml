extends: base-asc-plain-restaurants.yaml
train: {class_balance: 0.5, even_batches: true}
