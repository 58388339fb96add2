# The temperature, loss and rate as the IACapsNet paper gives them.
extends: ../plain/iacapsnet-restaurants.yaml
model.capsules: {inverse_temperature: 1.0e-3, learn_temperature: false, loss: spread}
train: {learning_rate: 5.0e-4, ema: 0}
