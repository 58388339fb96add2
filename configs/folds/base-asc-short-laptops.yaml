extends: base-asc-short-restaurants.yaml
data.name: semeval14-laptops
