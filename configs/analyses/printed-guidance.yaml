# The ATN paper's eq. 10 and 11 as printed.
extends: ../plain/atn-ag-restaurants.yaml
model.transfer: {normalization: softmax, decay: exponential}
