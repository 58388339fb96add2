# The base encoder finds and labels the aspects of the teacher's corpus.
extends: ../cold-small/restaurants.yaml
data:
  name: null
  train: yelp_sentences.csv.gz
  train_fraction: 0.15
  dev_fraction: 0.005
  teacher: runs/cold-base/restaurants
train: {epochs: 1, batch_size: 32}
