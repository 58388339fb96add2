extends: encoder-base
data.name: twitter
train.epochs: 3  # About as many steps as the preset takes on Restaurants.
