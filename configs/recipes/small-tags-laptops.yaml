extends: small-tags-restaurants.yaml
data.name: semeval14-laptops
