extends: restaurants.yaml
data.name: twitter
train.epochs: 4  # About as many steps as on Restaurants.
