extends: teacher
data:
  train: [amazon_sentences.csv.gz, electronics_reviews.csv.gz]
  vectors: glove.840B.300d
