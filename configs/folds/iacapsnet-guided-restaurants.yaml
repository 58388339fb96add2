extends: iacapsnet-scalars-restaurants.yaml
model.capsules.guided: true
data.teacher: runs/teachers/restaurants
