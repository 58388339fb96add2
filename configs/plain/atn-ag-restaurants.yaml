extends: base-asc-restaurants.yaml
model.head: guided
data.teacher: runs/teachers/restaurants
