extends: encoder-base
data.name: twitter
train.epochs: 3  # About as many steps as the preset takes on Restaurants.
train.precision: mixed_bfloat16  # Faster on a CPU that has the type, and far slower on others.
