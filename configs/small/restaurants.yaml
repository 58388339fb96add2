extends: encoder-small
data.name: semeval14-restaurants
