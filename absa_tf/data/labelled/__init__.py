"""From the rows of labelled files to examples, with every problem listed by file and line."""
