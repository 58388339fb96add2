extends: base-asc-combined-restaurants.yaml
data.name: semeval14-laptops
