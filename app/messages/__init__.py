"""All that a session tells the player, on the screen and aloud. Start at `ranking.py`, which lists the messages."""
