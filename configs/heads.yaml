# The small encoder with another head in place of its capsules.
attention: {extends: cold-small/restaurants, model.head: attention}
fused: {extends: cold-small/restaurants, model.head: fused, data.teacher: runs/teachers/restaurants}
guided:
  extends: cold-small/restaurants
  model: {head: guided, transfer: {guidance_weight: 0.2}}
  data.teacher: runs/teachers/restaurants
