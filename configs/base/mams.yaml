extends: encoder-base
data.name: mams
train.epochs: 4  # About as many steps as the preset takes on Restaurants.
