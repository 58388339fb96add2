extends: base-asc-restaurants.yaml
model.head: fused
data.teacher: runs/teachers/restaurants
