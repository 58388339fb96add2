extends: ../tables/base-asc-restaurants.yaml
