extends: iacapsnet-restaurants.yaml
data.name: twitter
