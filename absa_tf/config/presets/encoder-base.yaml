# The most accurate English preset.
extends: encoder-small
model:
  transformer: {name: FacebookAI/roberta-base, frozen_layers: 4}  # Frozen to save time.
train:
  epochs: 3
  # On dev, the small preset's tag weight was no better here, and its blend lost 0.5 of accuracy.
  tag_weight: 3
  warm_share: 0
  encoder_learning_rate: 6.0e-5
  layer_decay: 0.92
cold_start:
  train: {epochs: 6}
