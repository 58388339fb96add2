extends: iacapsnet-spread-laptops.yaml
model.distance_bias: true
