"""One function for each command. Each takes the parsed options and returns the exit status."""
