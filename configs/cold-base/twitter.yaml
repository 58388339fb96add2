extends: restaurants.yaml
data.name: twitter
train.epochs: 3  # About as many steps as on Restaurants.
