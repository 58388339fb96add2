# Zhao et al. 2020, section 2.5: the teacher's attention is fused with the model's own.
extends: base-asc
model:
  head: fused
