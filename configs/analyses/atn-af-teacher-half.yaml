# The ATN paper's Figure 2.
extends: ../plain/atn-af-restaurants.yaml
data.teacher: runs/teachers/restaurants-half
