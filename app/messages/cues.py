"""The sounds that answer events."""

from itertools import count

from ...referee.announcements import Event
from ..view.view import Cue, Sound

# Pitch in hertz, length in seconds and loudness of each note.
TUNES = {
    "legal": [(1400, 0.05, 0.15)],
    "illegal": [(220, 0.18, 0.6), (165, 0.35, 0.6)],
    "lost": [(440, 0.15, 0.35), (415, 0.15, 0.35), (392, 0.3, 0.35)],
    "won": [(523, 0.15, 0.4), (659, 0.15, 0.4), (784, 0.15, 0.4), (1047, 0.7, 0.4)],
}
_numbers = count(1)  # shared by all sessions, since a page may go from one to another


def cue_for(event: Event, threw_win: bool, warns: bool) -> Cue | None:
    """Unless the player wants warnings, only a foul and the win have a sound."""
    sound: Sound
    if event.foul:
        sound = "illegal"
    elif event.kind == "won":
        sound = "won"
    elif warns and event.kind == "move":
        sound = "legal"
    elif warns and (event.kind == "stuck" or (event.kind == "outlook" and threw_win)):
        sound = "lost"
    else:
        return None
    return Cue(next(_numbers), sound)
