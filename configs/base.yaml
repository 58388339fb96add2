$data:
  grid: {data: [restaurants, laptops]}
  extends: encoder-base
  data.name: semeval14-$data
  train.precision: mixed_bfloat16  # Faster on a CPU that has the type, and far slower on others.
