extends: teacher
data: {train: yelp_sentences.csv.gz, vectors: glove.840B.300d}
