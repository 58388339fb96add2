extends: encoder-small
data.name: semeval14-laptops
