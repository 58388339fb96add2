extends: small-warm-restaurants.yaml
data.name: semeval14-laptops
