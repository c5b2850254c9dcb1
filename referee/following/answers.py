"""What a look at one place says of one card, and how likely each answer is in each state of that card."""

import json
from enum import IntEnum
from functools import cache
from importlib import resources

import numpy as np

from ...vision.observation import FINGERTIP, SAME_PLACE, Observation, Sight
from ...vision.plane import CARD_HEIGHT
from ..reading.columns import collide
from .belief import Belief, Seen

COUNTS = resources.files(__package__) / "answer_counts.json"  # `benchmarks.answers` counts them in filmed episodes.
TIPPED = 0.5  # One end of a card in a hand may be so many card widths higher than the other.
SMALL_RANKS = 14.5  # Ranks that are fewer pixels high than this have counts of their own.


class CardState(IntEnum):
    LYING = 0  # It is seen, and no hand is on it.
    HELD = 1  # It is seen away from its place, with a hand on it.
    COVERED = 2  # It is not seen, and nothing shows that it has left its place.
    GONE = 3  # It is not seen, and its place has been seen without it.
    OUT_OF_PICTURE = 4


class Answer(IntEnum):
    # The card is read in the place.
    WHOLE = 0  # It shows an index at each end that no other card covers and that is in the picture.
    CORNER = 1  # It lacks one of those.
    GLIMPSE = 2  # It is read in a way in which a corner of another card often is.
    DISPUTED = 3  # The close look and the hand's mask disagree on whether a hand is on it.
    FINGERED = 4  # The close look shows a hand on it.
    # The card is not read there.
    UNCOVERED = 5  # The card that it lay on shows whole.
    BARE = 6  # The table shows.
    BLANK = 7  # Something lies there, or a hand is in the way.


Look = tuple[int, np.ndarray, int]  # It holds a card, the centre of a place, and the `Answer`.


def log_probabilities(rank_height: float | None) -> np.ndarray:
    """Return the log probability of each answer in each of the first four states, as a (states, answers) array."""
    return _table(size_of(rank_height))


def size_of(rank_height: float | None) -> str:
    return "small ranks" if rank_height and rank_height < SMALL_RANKS else "large ranks"


@cache
def _table(size: str) -> np.ndarray:
    # Faults are rare, so the counts of both sizes are added to those of this one. So is 1, for answers never given.
    by_size = {
        name: [[*row.values()] for row in rows.values()] for name, rows in json.loads(COUNTS.read_text()).items()
    }
    counts = by_size[size] + np.sum([*by_size.values()], axis=0) + 1
    return np.log(counts / counts.sum(1, keepdims=True))


def where_seen(
    belief: Belief,
    observation: Observation,
    cards: np.ndarray,
    numbers: np.ndarray,
    was_touched: np.ndarray,
    is_calm: np.ndarray,
) -> np.ndarray:
    """Return the answers for cards that the tracks of these numbers show away from their places.

    `was_touched` marks those that something could have moved, and `is_calm` those that nothing has reached just now.
    """
    found = observation.tracks.cards[numbers]
    is_whole = found.corner_counts.all(1)
    across, along = (observation.tracks.cards.centres - found.centres[:, None]).transpose(2, 0, 1)
    is_built_on = ((abs(across) < 1) & (along > SAME_PLACE) & (along < CARD_HEIGHT)).any(1)
    shows_all = is_whole | is_built_on | ~observation.is_in_view(found.centres, near_end=True)
    # A lone corner is often another card's if it is upside down, or if it peeks from a foundation.
    homes = np.reshape([*belief.layout.homes.values()], (-1, 2))
    is_glimpse = ~is_whole & ((found.corner_counts[:, 0] == 0) | collide(found.centres, homes))
    # What turns up where nothing has lain may be a stray, until its double is seen to have left.
    is_glimpse |= ~collide(found.centres, belief.places_in_use) & observation.disturbs(belief.where[cards])
    has_a_hand = observation.looks.at(found.centres) == Sight.HAND
    is_masked = observation.hand.touches(found.centres, -FINGERTIP) | observation.moving.touches(
        found.centres, -FINGERTIP
    )
    # From a slant, a card that is tipped up looks longer, so the hand on its unseen end is beyond its outline.
    stretch = TIPPED * np.tan(np.radians(observation.conditions.tilt or 0))
    is_masked |= ~shows_all & observation.hand.touches(found.centres, stretch - FINGERTIP)
    return np.select(
        [np.where(has_a_hand, is_calm, is_masked), has_a_hand, is_glimpse | ~was_touched, shows_all],
        [Answer.DISPUTED, Answer.FINGERED, Answer.GLIMPSE, Answer.WHOLE],
        Answer.CORNER,
    )


def where_believed(belief: Belief, observation: Observation, cards: np.ndarray, in_place: Seen) -> np.ndarray:
    """Return the answers for cards that are not read in their believed places, given the cards that are."""
    answers = np.where(observation.looks.at(belief.where[cards]) == Sight.BARE, Answer.BARE, Answer.BLANK)
    for i, card in enumerate(cards.tolist()):
        pile = belief.board.piles[belief.board.pile_of[card]]
        beneath = [under for under in pile[: pile.index(card)] if under in in_place][-1:]
        overlaps = beneath and collide(belief.where[[card]], belief.where[beneath])[0]
        if overlaps and observation.shows_both_ends(in_place[beneath[0]]):
            answers[i] = Answer.UNCOVERED
    return answers
