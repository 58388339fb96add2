extends: restaurants.yaml
data.name: semeval14-laptops
