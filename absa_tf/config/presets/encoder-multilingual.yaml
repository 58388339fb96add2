# For languages other than English.
extends: encoder-small
model:
  transformer: {name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
train:
  encoder_learning_rate: 1.0e-4
  layer_decay: 0.95
