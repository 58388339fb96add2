# A small pretrained encoder, read once a sentence, that finds aspects and their sentiment.
data:
  warm_start: true
model:
  encoder: transformer
  transformer: {name: sentence-transformers/all-MiniLM-L6-v2}
  head: attention
  extract: true
  opinions: auto
  topics: auto
  requests: auto
  questions: auto
  dropout: 0.1
  distance_bias: true
  classify_aspect: true
  capsules: {types: 8, key_dim: 128, loss: cross_entropy}
train:
  epochs: 5
  choose_after: 0.75
  monitor: [accuracy, extraction_f1]
  batch_size: 16
  encoder_learning_rate: 1.5e-4
  layer_decay: 0.9
  schedule: linear
  warmup: 0.1
  clip_norm: 1.0
  tag_weight: 12
  warm_share: 0.25
  even_batches: true
  augment: 0.5
  contrast: 0.5
  negate: 1
