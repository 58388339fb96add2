# In neither paper: the model is trained again on train plus dev.
extends: ../plain/base-asc-restaurants.yaml
train.refit: true
