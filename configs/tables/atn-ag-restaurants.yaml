extends: atn-ag
data:
  name: semeval14-restaurants
  vectors: glove.840B.300d
  teacher: runs/teachers/restaurants
