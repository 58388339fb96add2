extends: restaurants.yaml
data.train_fraction: 0.1
