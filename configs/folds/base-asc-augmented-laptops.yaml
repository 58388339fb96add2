extends: base-asc-augmented-restaurants.yaml
data.name: semeval14-laptops
