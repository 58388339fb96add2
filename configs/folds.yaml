# For choosing settings: seed N is scored on the Nth third of the training sentences, never on test.
# A dev tenth is too small for that. Add the candidates beside this baseline.
iacapsnet-$data:
  grid: {data: [restaurants, laptops]}
  extends: tables/iacapsnet-$data
