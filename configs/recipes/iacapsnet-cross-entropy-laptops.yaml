extends: iacapsnet-spread-laptops.yaml
model.capsules.loss: cross_entropy
