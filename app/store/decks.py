"""The glyphs that the player has named, kept as small pictures so that any later weights can use them."""

from ...vision.reader.memory import DeckMemory


def load_decks() -> DeckMemory:
    return DeckMemory()


def save_decks(memory: DeckMemory) -> str | None:
    """A warning, if the disk refuses."""
    return None
