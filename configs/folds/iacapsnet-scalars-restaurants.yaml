extends: iacapsnet-plain-restaurants.yaml
train.routing_rate_factor: 30
