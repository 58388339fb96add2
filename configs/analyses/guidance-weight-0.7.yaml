# The ATN paper's Figure 3.
extends: ../plain/atn-ag-restaurants.yaml
model.transfer.guidance_weight: 0.7
