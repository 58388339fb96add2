# The ATN paper's Figures 2 and 3.
atn-$kind-teacher-$share:
  grid: {kind: [ag, af], share: [half, tenth]}
  extends: plain/atn-$kind-restaurants
  data.teacher: runs/teachers/restaurants-$share
guidance-weight-$weight:
  grid: {weight: [0.1, 0.7, 1.0]}
  extends: plain/atn-ag-restaurants
  model.transfer.guidance_weight: $weight

# The IACapsNet paper's Figure 3 and Table 3.
iterations-$count:
  grid: {count: [1, 3, 4]}
  extends: plain/iacapsnet-restaurants
  model.capsules.iterations: $count
cosine-routing: {extends: plain/iacapsnet-restaurants, model.capsules.routing: cosine}
cosine-no-attention: {extends: analyses/cosine-routing, model.capsules.attention: false}
no-interactive-attention: {extends: plain/iacapsnet-restaurants, model.capsules.attention: false}

# As the papers print them: ATN's eq. 10, 11 and 17, and IACapsNet's temperature, loss and rate.
printed-guidance:
  extends: plain/atn-ag-restaurants
  model.transfer: {normalization: softmax, decay: exponential}
printed-fusion: {extends: plain/atn-af-restaurants, model.transfer.normalization: softmax}
printed-iacapsnet:
  extends: plain/iacapsnet-restaurants
  model.capsules: {inverse_temperature: 1.0e-3, learn_temperature: false, loss: spread}
  train: {learning_rate: 5.0e-4, ema: 0}

# In neither paper.
guided-capsules:
  extends: plain/iacapsnet-restaurants
  model.capsules.guided: true
  data.teacher: runs/teachers/restaurants
refit: {extends: plain/base-asc-restaurants, train.refit: true}
