"""The one path from text to answers."""
