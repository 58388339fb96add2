extends: restaurants.yaml
data.name: mams
train.epochs: 5  # About as many steps as on Restaurants.
