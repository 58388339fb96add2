# With a dev set three times the size, to tell recipes apart.
extends: ../cold-small/restaurants.yaml
data.dev_fraction: 0.3
model.head: capsules
train: {epochs: 5, augment: 0}
