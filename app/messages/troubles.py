"""What keeps the table from being read, what the player can do about it, and the news that it is over."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ...engine.cards import DECK, Card, counted
from ...referee.reading.diagnosis import FEW
from ...referee.reading.layout import SAME_SPOT
from ...referee.reading.problems import Cause, Problem
from ...referee.reporting.framing import CameraMove
from ..state.camera_guide import STILL_CAMERA
from ..state.phases import Gathering, Playing
from ..state.state import State
from ..view.view import Banner
from .endings import summed_up
from .message import Message, Priority, notice

# These are all in seconds.
STILL_PROBLEM = 2.5  # for which a problem must stand on a still table, so that no passing hand causes a complaint
STILL_DEAL = 5.0  # likewise while cards are missing from a deal, as the player may only have paused
SHOWN_CARD = 0.4  # for which a card must be in view before its place is told
RECOVERY = 1.0  # for which a trouble must be over before that is said

MOST_NAMED = 3  # cards in one sentence
PLACING = (Cause.BELONGS, Cause.NEXT_CARD, Cause.TO_A_CELL, Cause.TO_HOME)
MOVED_ON = Banner("unsure", "The cards are not as I last saw them.", "Take your hands away, and let every corner show.")
CLEARED = Banner("plain", "I no longer see the cards.", "Put them back to go on, or deal again.")


def outage(state: State) -> Iterator[Message]:
    if banner := state.feed.outage:
        yield Message(banner, obstacle(state), "outage", Priority.NEWS, is_lasting=True, topic="camera", recurs=True)
    elif state.feed.observations:
        yield _relief("The camera is back.", "camera")


def camera(state: State) -> Iterator[Message]:
    """Yield the next step in placing the camera, or say that it is well placed.

    A camera that never needed a step goes unmentioned once the table is read. So it does while cards are being named,
    when a bare "good" would be taken for approval of the cards.
    """
    guide, is_laying_out = state.camera_guide, bool(state.wish.deal)
    if not (guide and guide.framing) or state.feed.outage:
        return
    if not guide.framing.is_good:
        # Moving the camera does nothing for a coarse picture, so that is said only once.
        occasion = 0 if guide.framing.step == CameraMove.TOO_COARSE else guide.camera_moves
        yield notice(guide.framing.text, (guide.framing, occasion), delay=STILL_CAMERA)
    elif not guide.is_correcting and (guide.corrections or not (state.playing or is_laying_out)):
        is_vague = is_laying_out and guide.framing.step == CameraMove.GOOD_SO_FAR
        text = "The camera is well placed now." if is_vague else guide.framing.text
        yield notice(text, ("well framed", guide.corrections), delay=STILL_CAMERA)


def stand_in(state: State, playing: Playing) -> Iterator[Message]:
    if note := state.table.report.stand_in:
        yield replace(notice(note.headline, (note.cards, playing.game.name), Priority.NEWS), is_lasting=True)


def problem(state: State) -> Iterator[Message]:
    """Yield the one problem that the referee reports. It is written at once, but may have to wait to be said."""
    report, sight = state.table.report, ("sight", state.changes)
    found = report.problem
    if state.feed.outage or isinstance(state.phase, Gathering) or _is_scooping(found, state):
        return
    if state.playing and report.cleared and not (found and found.cause in (Cause.BRIGHT, Cause.BLURRED)):
        yield Message(CLEARED, CLEARED.in_full, ("cleared", state.changes), delay=STILL_PROBLEM, topic=sight)
    elif found and not _is_expected(found, state):
        message = _worded(found, state)
        message = replace(message, topic=sight) if not (message.topic or state.is_steady) else message
        yield message if _is_time_to_say(found, state) else replace(message, spoken="")
    elif state.playing and state.is_steady:
        yield _relief("Now I can see the cards.", sight)


def obstacle(state: State) -> str:
    """Return what stands in the way of a hint, if anything is known to."""
    if banner := state.feed.outage:
        return banner.in_full
    if state.playing and state.table.report.cleared:
        return CLEARED.in_full
    found = state.table.report.problem if state.playing else state.table.still_report.problem
    return _worded(found, state).spoken if found and not isinstance(state.phase, Gathering) else ""


def _relief(text: str, topic: object) -> Message:
    return Message(None, text, None, Priority.NEWS, RECOVERY, topic=topic, recurs=True, is_relief=True)


def _worded(found: Problem, state: State) -> Message:
    cause, banner = found.cause, Banner("unsure", found.headline, found.remedy)
    key = (cause, found.cards, state.changes)
    if cause == Cause.GONE:  # It has been gone for long enough, and other moves do not bring it back.
        return Message(banner, found.text, (cause, found.cards, found.number), Priority.NEWS, is_lasting=True)
    if cause == Cause.TOO_LONG:
        return Message(banner, found.text, key, Priority.NEWS, SHOWN_CARD, topic=cause)
    if cause in PLACING:
        # A hand may hide a card, so that another seems to be the next. Only one that it shows is told at once.
        is_unshown = cause == Cause.NEXT_CARD or _lay_there_before(found, state)
        delay = STILL_PROBLEM if is_unshown and state.feed.observation.hand else SHOWN_CARD
        spoken = found.text if cause == Cause.TO_HOME else found.headline
        return Message(banner, spoken, key, Priority.NEWS, delay, topic="laying out", recurs=True)
    if cause in (Cause.MISDEALT, Cause.ONE_TOO_MANY):
        return Message(banner, found.text, key, delay=STILL_PROBLEM, topic="laying out", recurs=True)
    if cause == Cause.NO_ROOM and state.playing:  # It holds nothing up and may last, so once in a game is enough.
        return replace(notice(found.text, (cause, state.playing.game.name), delay=STILL_PROBLEM), topic=cause)
    if cause == Cause.NO_CARDS and not state.playing:
        return Message(banner, "I see no cards yet. Deal eight columns, face up.", cause, delay=STILL_PROBLEM)
    if cause == Cause.MISSING and len(found.cards) > MOST_NAMED:
        spoken = f"I see only {counted(state.feed.cards_in_view, 'card')}. {found.remedy}"
        return Message(banner, spoken, (cause, state.changes), delay=STILL_DEAL)
    spoken = replace(found, cards=found.cards[:MOST_NAMED]).text if cause == Cause.OUT_OF_SIGHT else found.text
    return Message(banner, spoken, key, delay=SHOWN_CARD if cause == Cause.GATHER else STILL_PROBLEM)


def _is_scooping(found: Problem | None, state: State) -> bool:
    """Return whether cards are missing only because those of a game that is won or over are being taken away."""
    is_done = state.playing.game.is_decided if state.playing else bool(summed_up(state))
    return is_done and bool(found and found.cause in (Cause.MISSING, Cause.OUT_OF_SIGHT, Cause.NOTHING_TO_PLAY))


def _lay_there_before(found: Problem, state: State) -> bool:
    """Return whether the card in question lay where it lies before a hand came."""
    spots = [mark.centre for mark in state.table.still_report.marks if mark.card in found.cards]
    return any(math.dist(spot, found.at) < SAME_SPOT for spot in spots) if found.at else True


def _is_expected(found: Problem, state: State) -> bool:
    """Return whether the problem is only that a hand has the very cards that it was told to move."""
    if not (state.playing and state.feed.observation.hand and found.cause in (Cause.OUT_OF_SIGHT, Cause.IN_HAND)):
        return False
    moves = (*state.playing.help.told_moves, state.warning and state.warning.move)
    told: set[Card] = {card for move in moves if move for card in move.cards}
    return set(found.cards) <= told


def _is_time_to_say(found: Problem, state: State) -> bool:
    """The player hears one piece of advice at a time, and none about what they know or are still doing."""
    cause, guide = found.cause, state.camera_guide
    if cause == Cause.TOO_LONG:
        return True
    if guide and not guide.is_satisfied and not 0 < len(found.cards) <= FEW:
        return False
    is_half_dealt = not state.playing and state.feed.cards_in_view < len(DECK) - MOST_NAMED
    if state.wish.first_game and is_half_dealt and cause in (Cause.NO_CARDS, Cause.MISSING, Cause.DOUBLE):
        return False
    if cause == Cause.IN_HAND or (cause == Cause.NO_CARDS and state.game):
        return False
    return not state.feed.observation.moving or cause in (Cause.GONE, Cause.SHAKING, Cause.GATHER, *PLACING)
