extends: encoder-small
data.name: mams
