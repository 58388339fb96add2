extends: small-augmented-restaurants.yaml
data.warm_start: true
model.head: attention
train: {epochs: 4, encoder_learning_rate: 1.0e-4, negate: 1, even_batches: true}
