extends: ../plain/iacapsnet-restaurants.yaml
