extends: base-asc-refit-restaurants.yaml
data.name: semeval14-laptops
