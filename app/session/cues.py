"""The sounds and the speech that answer events."""

from ...engine.cards import SIGNS, SUIT_NAMES
from ...referee.record.events import Event
from .view import Sound

# Pitch in hertz, length in seconds and loudness of each note.
TUNES = {
    "legal": [(1400, 0.05, 0.15)],
    "illegal": [(220, 0.18, 0.6), (165, 0.35, 0.6)],
    "lost": [(440, 0.15, 0.35), (415, 0.15, 0.35), (392, 0.3, 0.35)],
    "won": [(523, 0.15, 0.4), (659, 0.15, 0.4), (784, 0.15, 0.4), (1047, 0.7, 0.4)],
}


def sound_of(event: Event) -> Sound:
    if event.kind == "move":
        return "illegal" if event.foul else "legal"
    return "won" if event.kind == "won" else "lost" if event.kind == "stuck" else ""


def speech_of(event: Event, threw_win: bool) -> str:
    if threw_win:
        return "No win is left."
    return spoken(event.sentence()) if event.foul or event.kind in ("hint", "nudge", "won", "stuck") else ""


def spoken(words: str) -> str:
    """With the signs spelt out, since voices skip them."""
    for sign, suit in zip(SIGNS, SUIT_NAMES, strict=True):
        for letter, rank in zip("AJQK", ("ace", "jack", "queen", "king"), strict=True):
            words = words.replace(letter + sign, rank + sign)
        words = words.replace(sign, f" of {suit}")
    return words.replace("×", "times").replace("…", "to")
