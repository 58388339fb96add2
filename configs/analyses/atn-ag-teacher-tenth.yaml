# The ATN paper's Figure 2.
extends: ../plain/atn-ag-restaurants.yaml
data.teacher: runs/teachers/restaurants-tenth
