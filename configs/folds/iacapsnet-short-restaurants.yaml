extends: ../tables/iacapsnet-restaurants.yaml
