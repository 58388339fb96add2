# From the plain encoder, so with no outside labelled data. Also for `absa-tf train --config`.
extends: encoder-base
data: {name: semeval14-restaurants, warm_start: false}
model: {head: capsules, transformer: {frozen_layers: 0}}
train: {epochs: 6, even_batches: false, contrast: 1, negate: 0}
train.precision: mixed_bfloat16  # Faster on a CPU that has the type, and far slower on others.
