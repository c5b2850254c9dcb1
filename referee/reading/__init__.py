"""Reading a still table: which cards lie in which pile, and what each pile is for."""
