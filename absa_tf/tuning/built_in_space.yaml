# The space of a search without --space. The conditions give each preset the settings that it uses.
model.dropout: {min: 0.0, max: 0.6}
train.learning_rate: {min: 3.0e-4, max: 4.0e-3, log: true}

model.bilstm.dropout: {min: 0.2, max: 0.7, when: {model.encoder: bilstm}}

train.encoder_learning_rate:
  {min: 2.0e-5, max: 3.0e-4, log: true, when: {model.encoder: transformer}}
train.layer_decay: {min: 0.75, max: 1.0, when: {model.encoder: transformer}}

model.transfer.guidance_weight: {min: 0.05, max: 2.0, log: true, when: {model.head: guided}}

model.capsules.iterations: {choices: [1, 2, 3], when: {model.head: capsules}}
model.capsules.types: {choices: [8, 16], when: {model.head: capsules}}
model.capsules.inverse_temperature: {min: 0.01, max: 1.0, log: true, when: {model.head: capsules}}
model.capsules.loss: {choices: [spread, cross_entropy], when: {model.head: capsules}}
