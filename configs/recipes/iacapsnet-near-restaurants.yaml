extends: iacapsnet-spread-restaurants.yaml
model.distance_bias: true
