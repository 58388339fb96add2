extends: small-augmented-restaurants.yaml
data.warm_start: true
model.head: attention
train: {negate: 1, even_batches: true, contrast: 0.5}
