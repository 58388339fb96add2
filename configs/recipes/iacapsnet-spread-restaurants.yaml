extends: ../plain/iacapsnet-restaurants.yaml
model: {distance_bias: false, capsules: {loss: spread}}
train.augment: 0
