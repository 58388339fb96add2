# For languages other than English. It starts from the plain encoder, and so trains for longer.
extends: encoder-small
data:
  warm_start: false
model:
  # A quarter of xlm-roberta-base's arithmetic, with its tokenizer. Their accuracy was not compared.
  transformer: {name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2}
  head: capsules
train:
  epochs: 8
  encoder_learning_rate: 1.0e-4
  layer_decay: 0.95
  tag_weight: 3
  warm_share: 0
  even_batches: false
  contrast: 1
  negate: 0
