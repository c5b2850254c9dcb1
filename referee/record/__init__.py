"""The record of a game, and the events that it is made of."""
