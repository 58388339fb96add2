"""Hyperparameter search. `space`, `plan` and `outcomes` need no TensorFlow."""
