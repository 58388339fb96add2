extends: ../cold-small/restaurants.yaml
model.head: fused
data.teacher: runs/teachers/restaurants
