"""The cards that are seen away from their places, and how much it asks to disbelieve each of those sightings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...engine.cards import DECK, Card
from ...vision.identity import LEAST_READING
from ...vision.observation import SAME_PLACE, Observation, coincide
from ..reading.diagnosis import PLAINLY_READ
from ..reading.layout import SAME_SPOT
from ..reading.piles import piles_of
from .belief import Belief, Seen, allowing_for_twins
from .card_states import CardStates
from .odds import UNSEEN_MOVE

MOST_GROUPS = 4  # With more groups of moved cards, disbelieving one of them explains nothing.


@dataclass(frozen=True)
class Sightings:
    """One choice of the tracks to believe. A card whose track is left out counts as unseen."""

    seen: Seen
    odds: float = 0.0  # This is the log probability that the believed tracks are right and the others wrong.
    moved: tuple[Card, ...] = ()  # These are believed to have left their places, if only by a nudge.
    in_hand: tuple[Card, ...] = ()  # These are on their way, so they are taken to lie where they did.
    disbelieved: tuple[Card, ...] = ()  # These plainly rest elsewhere, and are still taken to lie where they did.


def sightings(belief: Belief, named: Seen, observation: Observation, states: CardStates) -> Iterator[Sightings]:
    """Yield the choices, from believing every track to believing none that has moved."""
    cards, numbers = np.array(list(named), int), np.array(list(named.values()), int)
    shifts = belief.shifts(observation.tracks, named)[cards]
    cards, numbers, shifts = (values[shifts > SAME_PLACE] for values in (cards, numbers, shifts))
    if not len(cards):
        yield Sightings(named)
        return
    tracks, is_far = observation.tracks[numbers], shifts > SAME_SPOT / 2
    centres = tracks.cards.centres
    groups = [np.isin(range(len(cards)), pile) for pile in piles_of(centres, np.zeros(len(cards)))]
    is_held = is_far & (states.at_rest[cards] <= 0)  # Until it has had a close look, any card may be in a hand.
    for group in groups:  # A hand that is on one card of a run holds them all.
        is_held[group] = is_held[group].any()
    is_untouched = is_far & ~states.could_have_moved(belief, cards, centres)
    # A card that lies just where another of these did need not have moved, since the two may have been mixed up.
    is_a_fault = is_untouched & ~coincide(centres, belief.where[cards]) & ~states.long_away[cards]
    may_have_moved = ~is_held & ~is_a_fault & ~states.may_be_strays(belief, cards, centres)

    readings = allowing_for_twins(tracks.cards.probabilities)
    reading = np.where(tracks.ids == belief.ids[cards], 1, readings[range(len(cards)), cards])
    sureness = (reading * tracks.cards.confidence + LEAST_READING).clip(max=1)
    fault_odds = -states.present[cards].clip(0)
    if_right, if_wrong = np.log(sureness), np.log(1 - sureness + sureness * np.exp(fault_odds))
    is_plain = (sureness > PLAINLY_READ) & (fault_odds < UNSEEN_MOVE)

    far_groups = [group for group in groups if is_far[group].any()]
    all_but_one = [~group for group in far_groups] if len(far_groups) <= MOST_GROUPS else []
    choices = [np.ones(len(cards), bool), is_plain, *all_but_one]
    for choice in dict.fromkeys(tuple(choice & may_have_moved) for choice in (*choices, np.zeros(len(cards), bool))):
        kept = np.array(choice)
        doubted, left_out = may_have_moved & ~kept, set(cards[~kept].tolist())
        yield Sightings(
            {card: number for card, number in named.items() if card not in left_out},
            float(if_right[kept].sum() + if_wrong[doubted].sum()),
            *(tuple(DECK[card] for card in cards[some]) for some in (kept, is_held, doubted & is_plain & is_far)),
        )
