extends: base-asc-laptops.yaml
model.head: guided
data.teacher: runs/teachers/laptops
