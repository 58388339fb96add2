extends: ../cold-small/restaurants.yaml
model: {head: guided, transfer: {guidance_weight: 0.2}}
data.teacher: runs/teachers/restaurants
