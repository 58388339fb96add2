extends: encoder-small
data.name: mams
train.epochs: 3
