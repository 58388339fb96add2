extends: ../cold-small/mams.yaml
train.epochs: 3
