# The ATN paper's Figure 2.
extends: ../tables/atn-ag-restaurants.yaml
data.teacher: runs/teachers/restaurants-half
