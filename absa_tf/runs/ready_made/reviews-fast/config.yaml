seed: 0
data:
  name: null
  train: []
  dev: null
  test: null
  dev_fraction: 0.1
  split_seed: 0
  train_fraction: 1.0
  vectors: null
  common_words: 50000
  teacher: null
  init: null
  warm_start: false
model:
  encoder: transformer
  head: attention
  extract: true
  opinions: true
  topics: true
  requests: true
  questions: true
  informal: true
  languages:
  - en
  topic_floor: 0.32
  extra_tasks: []
  split_sentences: true
  dropout: 0.1
  distance_bias: true
  classify_aspect: true
  bilstm:
    units: 300
    embedding_dim: 100
    position_dim: 100
    dropout: 0.5
    word_dropout: 0.0
    aspect_encoder: false
  transformer:
    name: sentence-transformers/all-MiniLM-L6-v2
    dropout: 0.0
    train_embeddings: false
    rank: 112
    layers: 3
    frozen_layers: 0
  pairs:
    dim: 128
    between: true
    boundary: true
    min_link: 0.0
    min_extra_link: 0.7
    min_peak: 0.4
    min_word: 0.3
    min_score: 0.09
    min_aspect: 0.1
  capsules:
    routing: em
    iterations: 2
    attention: true
    guided: false
    types: 8
    pose_dim: 16
    kernel_size: 1
    key_dim: 128
    inverse_temperature: 0.05
    learn_temperature: true
    variance_floor: 0.1
    loss: cross_entropy
    margin: 0.9
  transfer:
    guidance_weight: 0.4
    normalization: sum
    decay: linear
train:
  epochs: 2
  patience: 5
  choose_after: 1.0
  monitor:
  - accuracy
  - extraction_f1
  batch_size: 12
  optimizer: adam
  learning_rate: 0.0005
  routing_rate_factor: 1.0
  encoder_learning_rate: 0.0003
  layer_decay: 1.0
  schedule: linear
  warmup: 0.05
  clip_norm: 1.0
  l2: 0.0
  ema: 0.0
  warm_share: 0.0
  class_balance: 0.0
  even_batches: false
  tag_weight: 3.0
  topic_weight: 1.0
  augment: 0.0
  contrast: 1.0
  negate: 0.0
  noise: 0.0
  rehearse: 300
  refit: false
  refit_epochs: 0
  precision: float32
  track_test: false
