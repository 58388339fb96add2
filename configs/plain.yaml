# The tables with an unweighted loss, no refit and one learning rate, as in the papers.
$model-$data:
  grid: {model: [base-asc, atn-ag, atn-af, iacapsnet], data: [restaurants, laptops]}
  extends: tables/$model-$data
  train: {class_balance: 0, even_batches: false, refit: false, refit_epochs: 0, routing_rate_factor: 1}
iacapsnet-twitter: {extends: plain/iacapsnet-restaurants, data.name: twitter}
