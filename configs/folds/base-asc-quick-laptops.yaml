extends: base-asc-quick-restaurants.yaml
data.name: semeval14-laptops
