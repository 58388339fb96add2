# The distilled BiLSTMs' first stage: unlabelled reviews, with a labeller's aspects and polarities.
base-asc-restaurants:
  extends: base-asc
  data:
    train: yelp_sentences.csv.gz
    train_fraction: 0.45
    dev_fraction: 0.005
    vectors: glove.840B.300d
    teacher: runs/labellers/restaurants
  model: {dropout: 0.2, bilstm: {dropout: 0.2}}
  train: {epochs: 2, batch_size: 64, learning_rate: 2.0e-3, schedule: linear, augment: 0.3, contrast: 0.5}
base-asc-laptops:
  extends: stages/base-asc-restaurants
  data: {train: electronics_reviews.csv.gz, train_fraction: 0.5, teacher: runs/labellers/laptops}
  train.augment: 0  # Whole reviews already mix praise and criticism, so no clauses are added.
iacapsnet-$data:
  grid: {data: [restaurants, laptops]}
  extends: stages/base-asc-$data
  model: {head: capsules, distance_bias: false, classify_aspect: false, bilstm: {aspect_encoder: true}}
  train.routing_rate_factor: 30
