# The small encoder finds and labels the aspects of unlabelled reviews.
extends: base-asc
data:
  train: yelp_sentences.csv.gz
  train_fraction: 0.45
  dev_fraction: 0.005
  vectors: glove.840B.300d
  teacher: runs/labellers/restaurants
model: {dropout: 0.2, bilstm: {dropout: 0.2}}
train: {epochs: 2, batch_size: 64, learning_rate: 2.0e-3, schedule: linear, augment: 0.3, contrast: 0.5}
