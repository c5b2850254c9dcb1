"""Drawing a view. Nothing here decides anything about the game."""
