extends: ../plain/base-asc-restaurants.yaml
