extends: base-asc-laptops.yaml
model.head: fused
data.teacher: runs/teachers/laptops
