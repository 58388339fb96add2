extends: encoder-small
data.name: twitter
