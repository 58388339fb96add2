extends: encoder-base
data.name: twitter
