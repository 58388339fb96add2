# For --model iacapsnet: what the paper leaves unstated, and how it is trained.
model.capsules.types: [4, 8, 16]
model.capsules.kernel_size: [1, 3]
model.capsules.key_dim: [32, 128, 300]
model.capsules.inverse_temperature: {min: 0.02, max: 0.5, log: true}
model.capsules.variance_floor: {min: 0.01, max: 1.0, log: true}
model.bilstm.position_dim: [25, 100]
model.bilstm.dropout: {min: 0.3, max: 0.7}
model.bilstm.word_dropout: {min: 0.0, max: 0.2}
model.dropout: {min: 0.0, max: 0.6}
model.distance_bias: [false, true]
train.learning_rate: {min: 7.0e-4, max: 6.0e-3, log: true}
train.schedule: [constant, linear]
train.l2: {min: 1.0e-6, max: 3.0e-3, log: true}
