"""One parser for each file format. All of them yield `Entry`s, so every row is checked alike."""
