extends: base-asc-plain-restaurants.yaml
data.name: semeval14-laptops
