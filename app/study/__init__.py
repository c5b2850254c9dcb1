"""Study away from live play: a photo of a table, the replay of a game, and variations on it."""
