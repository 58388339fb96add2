$data:
  grid: {data: [restaurants, laptops]}
  extends: encoder-small
  data.name: semeval14-$data
