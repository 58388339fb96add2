extends: ../cold-small/restaurants.yaml
model.head: attention
