extends: base-asc-restaurants.yaml
data.name: semeval14-laptops
