# Each model is a chain of stages, and each stage continues the adapter of the one before.
# `train` and `dev` give the share of each source that is used, and `taught` the number of
# unlabelled texts that reviews-base labels.
settings:
  data.warm_start: false
  model.head: attention
  model.opinions: true
  model.topics: true
  model.transformer.dropout: 0
  train.augment: 0
  train.batch_size: 12
  train.choose_after: 0
  train.contrast: 1
  train.even_batches: false
  train.layer_decay: 1
  train.monitor: [accuracy, opinion_overlap_f1]
  train.negate: 0
  train.precision: float32
  train.topic_weight: 2
  train.tag_weight: 3
  train.warm_share: 0
  train.warmup: 0.05

# What a user's `train --init` starts from.
shipped:
  train.precision: float32
  train.rehearse: 300
  train.epochs: 2
  train.encoder_learning_rate: 3.0e-4
  train.learning_rate: 5.0e-4
  train.choose_after: 1
  train.monitor: [accuracy, extraction_f1]

reviews-base:
  preset: encoder-base
  settings:
    model.transformer.rank: 12
    model.transformer.frozen_layers: 4
    train.encoder_learning_rate: 7.0e-4
  stages:
    - train: {english: 1, dmaste: 0.8, mams: 0.6, tsa-md: 1}
      dev: {english: 0.5, dmaste: 0.1, mams: 0.2}
      settings: {train.epochs: 2}
      stop_after: 1
    - train: {english: 1, dmaste: 0.4, mams: 0.3, tsa-md: 1}
      dev: {english: 1, dmaste: 0.15, mams: 0.2, tsa-md: 1}
      settings: {train.epochs: 1, train.encoder_learning_rate: 4.0e-4}
  shipped: {train.encoder_learning_rate: 2.0e-4}

reviews-small:
  preset: encoder-small
  settings:
    model.transformer.rank: 56
    train.encoder_learning_rate: 1.5e-3
  stages:
    - train: {english: 1, dmaste: 0.6, mams: 0.5, tsa-md: 1}
      dev: {english: 1, dmaste: 0.2, mams: 0.2, tsa-md: 1}
      settings: {train.epochs: 2, train.topic_weight: 1, train.precision: mixed_bfloat16}
    - train: {english: 1, dmaste: 0.6, mams: 0.7, tsa-md: 1}
      taught: {mams: 3000, electronics: 1200, home: 1000, fashion: 800}
      dev: {english: 1, dmaste: 0.2, mams: 0.2, tsa-md: 1}
      settings: {train.epochs: 2, train.topic_weight: 3, train.encoder_learning_rate: 1.2e-3}
  shipped: {}

reviews-multilingual:
  preset: encoder-multilingual
  settings:
    model.transformer.rank: 40
    model.transformer.frozen_layers: 4
    train.encoder_learning_rate: 1.0e-3
  stages:
    - train: {english: 0.7, other-languages: 1.5, dmaste: 0.2, mams: 0.2, tsa-md: 1}
      taught: {electronics: 1200, home: 1000}
      dev: {english: 0.5, other-languages: 1, dmaste: 0.1, tsa-md: 1}
      settings: {train.epochs: 2}
  shipped: {}
