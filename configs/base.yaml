$data:
  grid: {data: [restaurants, laptops]}
  extends: encoder-base
  data.name: semeval14-$data
