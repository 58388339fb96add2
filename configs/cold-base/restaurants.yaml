# From the plain encoder, so with no outside labelled data.
extends: ../base/restaurants.yaml
data.warm_start: false
model.head: capsules
train: {epochs: 6, even_batches: false, contrast: 1, negate: 0}
model.transformer.frozen_layers: 0
train.precision: mixed_bfloat16  # Faster on a CPU that has the type, and far slower on others.
