extends: iacapsnet-guided-restaurants.yaml
data: {name: semeval14-laptops, teacher: runs/teachers/laptops}
