extends: encoder-small
data.name: twitter
train.epochs: 4  # About as many steps as the preset takes on Restaurants.
