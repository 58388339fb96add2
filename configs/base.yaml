$data:
  grid: {data: [restaurants, laptops]}
  extends: encoder-base
  data.name: semeval14-$data
  train.precision: mixed_bfloat16  # Faster on a CPU that has the type, and far slower on others.
# Clauses and negations that are added to a tweet are seldom about its one marked aspect.
twitter: {extends: base/restaurants, data.name: twitter, train: {epochs: 2, augment: 0, negate: 0}}
