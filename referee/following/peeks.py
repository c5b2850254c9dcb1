"""A foundation's top card that is laid on bare table beside it, to look underneath, has not left it."""

import math
from dataclasses import replace

import numpy as np

from ...vision.observation import Observation
from ..reading.columns import collide
from ..reading.layout import SAME_SPOT
from ..reading.proposals import LANE, in_a_lane
from .belief import Belief, Seen

BESIDE = 2.2  # This is how many card widths from its foundation such a card may lie.


def with_peeks_put_back(belief: Belief, observation: Observation, seen: Seen) -> Observation:
    """Return the observation in which the track of each such card lies on its foundation."""
    cards, layout = observation.tracks.cards, belief.layout
    centres = cards.centres.copy()
    for *_, top in filter(None, belief.board.piles[12:]):
        home = belief.where[top]
        if top not in seen or not SAME_SPOT < math.dist(at := centres[seen[top]], home) < BESIDE:
            continue
        # If nothing is left where it lay, the whole foundation has been slid.
        is_uncovered = any(math.dist(centres[i], home) < SAME_SPOT for card, i in seen.items() if card.suit == top.suit)
        others = belief.places_in_use[~collide(belief.places_in_use, home[None])]
        is_on_bare_table = not (collide(at[None], others)[0] or in_a_lane(at[None], layout.columns, LANE)[0])
        if is_uncovered and is_on_bare_table:
            centres[seen[top]] = home
    if np.array_equal(centres, cards.centres):
        return observation
    return replace(observation, tracks=replace(observation.tracks, cards=replace(cards, centres=centres)))
