extends: ../tables/atn-af-restaurants.yaml
data.init: runs/stages/base-asc-restaurants
model: {dropout: 0.2, bilstm: {dropout: 0.2}}
train: {epochs: 3, learning_rate: 5.0e-4, class_balance: 0, refit_epochs: 1}
