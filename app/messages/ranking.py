"""The one list of all that is worth telling now. A new sentence is one more `Message`, yielded by one of its parts."""

from collections.abc import Iterator

from ..state.phases import Playing
from ..state.state import State
from ..view.view import Banner
from . import endings, first_game, hints, troubles, verdicts
from .message import Message

PAUSED = Banner("plain", "Paused", "Nothing is judged until you go on.")
LOOKING = Banner("plain", "Looking for cards…", "Deal eight columns, face up.")
LOOKING_AGAIN = Banner("plain", "Looking for your game…", "Leave the cards as they lie, and let every corner show.")
LOOKING_TO_GUIDE = Banner("plain", "Looking for cards…", "I will tell you where each one goes.")


def messages_of(state: State) -> list[Message]:
    """Return the messages in the order of their claim to the banner. The voice goes by their priority first."""
    phase = _playing(state, state.phase) if isinstance(state.phase, Playing) else _between_games(state)
    return [*troubles.outage(state), *phase]


def _between_games(state: State) -> Iterator[Message]:
    yield from first_game.dealing(state)
    yield from endings.last_game(state)
    yield from troubles.camera(state)
    yield from troubles.problem(state)
    yield Message(LOOKING_TO_GUIDE if state.wish.deal else LOOKING)


def _playing(state: State, playing: Playing) -> Iterator[Message]:
    asked_for = [*verdicts.warning(state), *hints.given(state, playing)]
    problem = [*troubles.camera(state), *troubles.problem(state)]
    if playing.is_paused:
        yield from [*asked_for, Message(PAUSED)]
    elif not (state.table.report.following or playing.game.is_decided):  # The table is being read anew.
        yield from [*problem, Message(LOOKING_AGAIN), *asked_for]
    elif state.has_moved_on or state.table.report.cleared:  # A hint for another table would mislead.
        yield from [*problem, *asked_for]
    else:
        yield from [*asked_for, *problem]
    yield from troubles.stand_in(state, playing)
    yield from hints.withheld(state, playing)
    yield from verdicts.fate(state, playing)
    yield from verdicts.news(state, playing)
    yield from hints.offer(state, playing)
    yield from first_game.rules(state, playing)
