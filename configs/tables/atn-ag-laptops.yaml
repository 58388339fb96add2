extends: atn-ag
data:
  name: semeval14-laptops
  vectors: glove.840B.300d
  teacher: runs/teachers/laptops
