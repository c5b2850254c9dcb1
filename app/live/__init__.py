"""A game in progress: cameras, the window, keys and sound."""
