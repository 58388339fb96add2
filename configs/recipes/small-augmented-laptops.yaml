extends: small-augmented-restaurants.yaml
data.name: semeval14-laptops
