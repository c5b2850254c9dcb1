"""Keeping the computer and its screen awake while the player's hands are on the cards and not on the keys."""

from contextlib import AbstractContextManager

from wakepy import keep


def kept_awake() -> AbstractContextManager[object]:
    """Return a context in which the computer stays awake. With no desktop to ask, it does nothing."""
    return keep.presenting(on_fail="pass")
