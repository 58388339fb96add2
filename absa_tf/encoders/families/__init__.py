"""A file for each family of pretrained encoders, named after the `model_type` in `config.json`.

Each has two functions. `read_weights(checkpoint)` gives a `PackedTransformer`'s sizes and weights.
`read_tokenizer(description)` gives a `PieceTokenizer`, or None if it is another family's.
"""
