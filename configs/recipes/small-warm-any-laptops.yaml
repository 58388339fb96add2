extends: small-warm-any-restaurants.yaml
data.name: semeval14-laptops
