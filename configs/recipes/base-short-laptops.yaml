extends: base-short-restaurants.yaml
data.name: semeval14-laptops
