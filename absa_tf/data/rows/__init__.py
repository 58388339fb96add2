"""What every format shares: which column plays which role, and how a row is checked."""
