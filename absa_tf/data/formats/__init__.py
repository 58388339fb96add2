"""One parser for each file format. All yield `ParsedRow`s, so every row is checked alike."""
