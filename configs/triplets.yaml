base-$data:
  grid: {data: [14res, 14lap]}
  extends: base/restaurants
  data.name: aste-$data
  model.opinions: true
  train.monitor: [triplet_f1]
  train.precision: float32
