# The two papers' tables, with the presets as they are.
$model-$data:
  grid: {model: [base-asc, iacapsnet], data: [restaurants, laptops]}
  extends: $model
  data: {name: semeval14-$data, vectors: glove.840B.300d}
atn-$kind-$data:
  grid: {kind: [ag, af], data: [restaurants, laptops]}
  extends: atn-$kind
  data: {name: semeval14-$data, vectors: glove.840B.300d, teacher: runs/teachers/$data}
iacapsnet-twitter: {extends: tables/iacapsnet-restaurants, data.name: twitter}
