restaurants: {extends: cold-base/restaurants.yaml}
laptops: {extends: cold-base/restaurants, data.name: semeval14-laptops}
# The larger sets get about as many steps as Restaurants.
mams: {extends: cold-base/restaurants, data.name: mams, train.epochs: 4}
twitter: {extends: cold-base/restaurants, data.name: twitter, train.epochs: 3}
