extends: ../tables/iacapsnet-laptops.yaml
data.init: runs/stages/iacapsnet-laptops
model: {dropout: 0.2, bilstm: {dropout: 0.2}}
train: {epochs: 3, learning_rate: 5.0e-4, class_balance: 0, refit_epochs: 1}
