# Zhao et al. 2020, section 2.2: the document-level model that `pretrain` trains.
data:
  dev_fraction: 0.03
model:
  dropout: 0.0
  bilstm: {dropout: 0.2}
train:
  epochs: 1
  batch_size: 128
  learning_rate: 2.0e-3
  schedule: linear
