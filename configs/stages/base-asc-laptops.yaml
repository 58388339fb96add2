extends: base-asc-restaurants.yaml
data: {train: electronics_reviews.csv.gz, train_fraction: 0.5, teacher: runs/labellers/laptops}
train.augment: 0  # Whole reviews have contrasts of their own.
