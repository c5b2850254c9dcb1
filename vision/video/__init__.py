"""Frames to observations: tracked cards, hands and motion."""
