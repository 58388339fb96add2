extends: base-asc-long-restaurants.yaml
data.name: semeval14-laptops
