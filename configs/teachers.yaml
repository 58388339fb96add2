# ATN's document-level models. Their files are in the --documents folder.
restaurants:
  extends: teacher
  data: {train: yelp_sentences.csv.gz, vectors: glove.840B.300d}
restaurants-half: {extends: teachers/restaurants, data.train_fraction: 0.5}
restaurants-tenth: {extends: teachers/restaurants, data.train_fraction: 0.1}
laptops:
  extends: teachers/restaurants
  data.train: [amazon_sentences.csv.gz, electronics_reviews.csv.gz]
