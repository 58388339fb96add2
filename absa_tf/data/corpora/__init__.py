"""Whole data sets: the named ones, and the training, dev and test data of a run."""
