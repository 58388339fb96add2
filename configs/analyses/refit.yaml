# In neither paper, though both train on every training sentence.
extends: ../tables/base-asc-restaurants.yaml
train.refit: true
