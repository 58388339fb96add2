extends: ../tables/atn-af-laptops.yaml
data.init: runs/stages/base-asc-laptops
train: {epochs: 4, learning_rate: 5.0e-4, refit_epochs: 2}
