extends: encoder-small
data.name: mams
train.epochs: 5  # About as many steps as the preset takes on Restaurants.
