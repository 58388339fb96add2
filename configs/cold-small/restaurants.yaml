# From the plain encoder, so with no outside labelled data. Also for `absa-tf train --config`.
extends: encoder-small
data: {name: semeval14-restaurants, warm_start: false}
model.head: capsules
train: {epochs: 8, even_batches: false, contrast: 1, negate: 0, tag_weight: 3, warm_share: 0}
