extends: ../tables/iacapsnet-restaurants.yaml
data.init: runs/stages/iacapsnet-restaurants
train: {epochs: 4, learning_rate: 5.0e-4, refit_epochs: 2}
