# The ATN paper's eq. 17 as printed.
extends: ../plain/atn-af-restaurants.yaml
model.transfer.normalization: softmax
