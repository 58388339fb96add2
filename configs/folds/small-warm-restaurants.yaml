extends: encoder-small
data: {name: semeval14-restaurants, warm_start: true}
model.head: attention
train: {epochs: 3, augment: 0, choose_after: 1, encoder_learning_rate: 1.0e-4}
