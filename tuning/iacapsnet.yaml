# For --model iacapsnet: the routing and capsule settings, and how it is trained.
model.capsules.routing: [em, cosine]
model.capsules.iterations: {min: 1, max: 4}
model.capsules.types: [4, 8, 16, 32]
model.capsules.pose_dim: [9, 16, 25]
model.capsules.kernel_size: [1, 3]
model.capsules.inverse_temperature:
  {min: 0.01, max: 1.0, log: true, when: {model.capsules.routing: em}}
model.capsules.learn_temperature: {choices: [true, false], when: {model.capsules.routing: em}}
model.capsules.variance_floor: {min: 0.01, max: 1.0, log: true, when: {model.capsules.routing: em}}
model.capsules.loss: [spread, cross_entropy]
model.capsules.margin: {min: 0.2, max: 0.9, when: {model.capsules.loss: spread}}
model.dropout: {min: 0.0, max: 0.6}
model.bilstm.dropout: {min: 0.2, max: 0.7}
train.learning_rate: {min: 2.0e-4, max: 4.0e-3, log: true}
train.batch_size: [16, 32, 64]
