extends: base-asc-combined-refit-restaurants.yaml
data.name: semeval14-laptops
