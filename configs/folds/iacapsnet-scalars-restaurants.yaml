extends: iacapsnet-short-restaurants.yaml
train.routing_rate_factor: 30
