# For the encoder presets: the head, and how the encoder is fine-tuned.
model.head: [attention, capsules]
model.capsules.iterations: {choices: [1, 2, 3], when: {model.head: capsules}}
model.capsules.types: {choices: [4, 8, 16], when: {model.head: capsules}}
model.dropout: {min: 0.0, max: 0.4}
train.encoder_learning_rate: {min: 2.0e-5, max: 3.0e-4, log: true}
train.learning_rate: {min: 3.0e-4, max: 3.0e-3, log: true}
train.layer_decay: {min: 0.75, max: 1.0}
train.batch_size: [8, 16, 32]
train.tag_weight: {min: 0.3, max: 3.0, log: true}
train.augment: [0.0, 0.25, 0.5]
