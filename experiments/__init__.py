"""Runs the experiments in `configs/`, and builds `docs/results.md` from their results."""
