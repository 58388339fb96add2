"""From figures to pages, and from a prediction to a terminal."""
