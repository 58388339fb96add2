extends: iacapsnet
data:
  name: twitter
  vectors: glove.840B.300d
