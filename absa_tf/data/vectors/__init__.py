"""Pretrained word vectors for the BiLSTM."""
