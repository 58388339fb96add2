extends: encoder-base
data.name: mams
