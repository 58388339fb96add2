"""What is stored: the run folder and its format, and writing that loses nothing."""
