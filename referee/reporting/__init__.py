"""What the player is shown of the table, and what they are asked to do about it."""
