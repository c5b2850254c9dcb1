"""Rendered sample pictures, and the game that `demo` plays."""
