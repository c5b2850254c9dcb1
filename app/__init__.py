"""All that faces the player: the session, its front ends, its sources of frames and its saved files."""
