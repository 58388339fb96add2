# In neither paper: the teacher guides the interactive attention.
extends: ../plain/iacapsnet-restaurants.yaml
model.capsules.guided: true
data.teacher: runs/teachers/restaurants
