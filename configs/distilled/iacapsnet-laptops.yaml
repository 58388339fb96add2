extends: ../tables/iacapsnet-laptops.yaml
data.init: runs/stages/iacapsnet-laptops
train: {epochs: 4, learning_rate: 5.0e-4, refit_epochs: 2}
