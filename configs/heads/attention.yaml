extends: ../small/restaurants.yaml
model.head: attention
