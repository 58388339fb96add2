"""Predictions for a whole file: streamed, in order, resumable, and written in several formats."""
