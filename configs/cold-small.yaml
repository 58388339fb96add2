restaurants: {extends: cold-small/restaurants.yaml}
laptops: {extends: cold-small/restaurants, data.name: semeval14-laptops}
# The larger sets get about as many steps as Restaurants.
mams: {extends: cold-small/restaurants, data.name: mams, train.epochs: 5}
twitter: {extends: cold-small/restaurants, data.name: twitter, train.epochs: 4}
