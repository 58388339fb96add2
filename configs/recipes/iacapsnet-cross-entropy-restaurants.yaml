extends: iacapsnet-spread-restaurants.yaml
model.capsules.loss: cross_entropy
