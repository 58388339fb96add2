# The ATN paper's eq. 17 as printed.
extends: ../tables/atn-af-restaurants.yaml
model.transfer.normalization: softmax
