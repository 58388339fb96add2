extends: iacapsnet-short-restaurants.yaml
data.name: semeval14-laptops
