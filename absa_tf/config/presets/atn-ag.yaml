# Zhao et al. 2020, section 2.4: the teacher guides the attention during training.
extends: base-asc
model:
  head: guided
