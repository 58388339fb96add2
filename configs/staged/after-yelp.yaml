extends: ../cold-small/restaurants.yaml
data.init: runs/stages/yelp
