extends: encoder-base
data.name: semeval14-laptops
