# For --model atn-ag --teacher RUN: which way to use the teacher, and how strongly.
model.head: [guided, fused]
model.transfer.guidance_weight: {min: 0.05, max: 2.0, log: true, when: {model.head: guided}}
model.transfer.normalization: {choices: [sum, softmax], when: {model.head: guided}}
model.transfer.decay: [linear, exponential]
model.dropout: {min: 0.1, max: 0.7}
model.bilstm.dropout: {min: 0.2, max: 0.7}
train.learning_rate: {min: 2.0e-4, max: 4.0e-3, log: true}
train.l2: {min: 1.0e-6, max: 1.0e-3, log: true}
