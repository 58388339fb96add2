extends: iacapsnet-combined-restaurants.yaml
data.name: semeval14-laptops
