# SemEval-2016's restaurant entities, each with three examples written for this measure.
food: [tasty pasta, the steak was dry, tiny portions]
drinks: [great wine list, weak cocktails, cold beer]
service: [rude waiter, friendly staff, we waited for an hour]
ambience: [cosy atmosphere, too noisy, lovely decor]
location: [nice view, handy for the station, in a bad neighbourhood]
restaurant: [great place, we will be back, would not recommend it]
