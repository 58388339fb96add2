# Labels the texts that the distilled BiLSTMs learn from first.
extends: ../small/restaurants.yaml
train: {tag_weight: 3, warm_share: 0}
