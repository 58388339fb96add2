extends: iacapsnet-plain-restaurants.yaml
data.name: semeval14-laptops
