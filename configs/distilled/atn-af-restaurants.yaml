extends: ../tables/atn-af-restaurants.yaml
data.init: runs/stages/base-asc-restaurants
train: {epochs: 4, learning_rate: 5.0e-4, refit_epochs: 2}
