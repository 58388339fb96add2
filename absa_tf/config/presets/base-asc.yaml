# Zhao et al. 2020, section 2.3: a BiLSTM with position embeddings and bilinear attention.
model:
  encoder: bilstm
  head: attention
  distance_bias: true
  classify_aspect: true
  bilstm: {word_dropout: 0.05}
train:
  epochs: 15
  ema: 0.99
  l2: 1.0e-5
  class_balance: 0.5
  even_batches: true
  refit: true
  refit_epochs: 3
