extends: base-asc-balanced-restaurants.yaml
data.name: semeval14-laptops
