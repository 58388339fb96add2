"""What a word is, and how terms and clauses are found among the words of a text."""
