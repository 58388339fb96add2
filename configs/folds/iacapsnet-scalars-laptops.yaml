extends: iacapsnet-scalars-restaurants.yaml
data.name: semeval14-laptops
