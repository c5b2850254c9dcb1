"""The coach during play: its searches in the background, and the help that the player has asked for."""
