# They label the texts that the distilled BiLSTMs learn from first.
$data:
  grid: {data: [restaurants, laptops]}
  extends: small/$data
  train: {tag_weight: 3, warm_share: 0}
