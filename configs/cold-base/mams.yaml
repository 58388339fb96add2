extends: restaurants.yaml
data.name: mams
train.epochs: 4  # About as many steps as on Restaurants.
