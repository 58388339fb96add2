extends: atn-af
data:
  name: semeval14-restaurants
  vectors: glove.840B.300d
  teacher: runs/teachers/restaurants
