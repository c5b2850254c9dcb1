"""The record of a game: its first position and a list of events, from which all else is derived."""
