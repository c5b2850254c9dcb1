"""Hypotheses of how the cards now lie, each weighed against what is seen and what is hidden."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import HOME_PILES, PhysicalBoard
from ...vision.identity import LEAST_READING
from ...vision.observation import SAME_PLACE, Observation
from ...vision.plane import distances
from ..reading.columns import collide
from ..reading.diagnosis import PLAINLY_READ
from ..reading.layout import SAME_SPOT
from ..reading.piles import piles_of
from .arrangements import arrangements
from .belief import NO_NAME, Belief, Seen

MISSING = -2.5  # log odds of a card that should be in plain view and is not; twice that if it has a part in the change
FINGER = 0.45  # card widths; the hand's mask may lack this much, and twice that at the fingertips


@dataclass(frozen=True)
class Hypothesis:
    belief: Belief  # what would be believed if it were taken
    odds: float = 0.0  # log odds of what is seen, given this board: 0 if all is just as it should be
    missing: tuple[Card, ...] = ()  # should be in plain view, and are not
    hidden: tuple[Card, ...] = ()  # in a hand, under one, or in a place that is yet to be read
    in_hand: tuple[Card, ...] = ()  # lifted and not let go, so taken to lie where they did
    is_pending: bool = False  # it moves a card that a hand may yet prove to have or to hide
    is_witnessed: bool = True  # every card that could excuse an illegal move is seen, and no hand is near the move
    is_let_go: bool = True  # the moved cards show no sign of fingers, should a hand have been overlooked
    swap: tuple[Card, Card] | None = None  # the first lies just where the second did: they may have been mixed up

    @property
    def board(self) -> PhysicalBoard:
        return self.belief.board


def hypotheses(belief: Belief, seen: Seen, observation: Observation) -> Iterator[Hypothesis]:
    """With every named card and then, if some that moved are poorly read, without those."""
    tracks = observation.tracks
    cards, numbers = np.array(list(seen), int), np.array(list(seen.values()), int)
    centres = tracks.cards.centres[numbers]
    shifts = np.linalg.norm(centres - belief.where[cards], axis=1)
    moved = shifts > SAME_PLACE
    if np.isin(cards[shifts > SAME_SPOT], belief.board.showing).sum() * 2 > len(belief.board.showing):
        return  # a new deal, or a camera in a new place: the believed places say nothing
    # A hand that touches one card of a run that is on its way holds them all.
    held = shifts > SAME_SPOT / 2
    held[held] = observation.disturbs(centres[held])
    for pile in piles_of(centres[moved], np.zeros(moved.sum())) if held.any() else ():
        members = np.flatnonzero(moved)[pile]
        held[members] = held[members].any()
    in_hand = tuple(DECK[card] for card in cards[held])
    is_itself = tracks.ids[numbers] == belief.ids[cards]
    reading = np.where(is_itself, 1, tracks.cards.probabilities[numbers, cards])
    sureness = np.where(moved, reading * tracks.cards.confidence[numbers] + LEAST_READING, 1).clip(max=1)
    is_upside_down = (tracks.cards.ends[numbers] == (0, 1)).all(1)  # a lone corner so is often another card's
    doubtful = ~held & ((sureness < PLAINLY_READ) | (moved & is_upside_down))
    variants = [(~held, np.log(sureness[~held]).sum())]
    if doubtful.any():
        variants.append(
            (~held & ~doubtful, np.log(1 - tracks.cards.confidence[numbers[doubtful]] + np.exp(NO_NAME)).sum())
        )
    for kept, odds in variants:
        some = {DECK[card]: i for card, i in zip(cards[kept].tolist(), numbers[kept].tolist(), strict=True)}
        for after, place_odds in arrangements(belief, tracks, some, moved[kept].any()):
            yield _weighed(belief, after, some, observation, in_hand, float(odds) + place_odds)


def _weighed(
    before: Belief, after: Belief, seen: Seen, observation: Observation, in_hand: tuple[Card, ...], odds: float
) -> Hypothesis:
    old, new = before.board, after.board
    unseen = [card for card in new.showing if card not in seen]
    is_hidden = observation.disturbs(after.where[unseen]) if unseen else ()
    hidden = tuple(card for card, hides in zip(unseen, is_hidden, strict=True) if hides or card in in_hand)
    missing = tuple(card for card in unseen if card not in hidden)
    after = after if unseen else after.with_strays(observation, seen)
    hypothesis = Hypothesis(after, odds + MISSING * len(missing), missing, hidden, in_hand)
    if new is old:
        return hypothesis

    shifted = np.linalg.norm(after.where - before.where, axis=1) > SAME_SPOT
    moved = [card for card in DECK if shifted[card] or new.supports[card] != old.supports[card]]
    involved = {*moved, *(board.supports[card] for board in (old, new) for card in moved)}
    involved |= {pile[-1] for card in moved if (pile := new.piles[old.pile_of[card]])}
    gone_unseen = [card for card in moved if card not in seen]
    # To have gone home under another card, unseen, is as much to ask as to be missing, unless both are in evidence:
    # its empty place, and the card on top. A king in the hand has left too, and the hand may hide its queen.
    under_others = (card for card in gone_unseen if card not in unseen and new.pile_of[card] != old.pile_of[card])
    assumed = not all(
        new.piles[new.pile_of[card]][-1] in seen and _has_left(card, before, seen, observation) for card in under_others
    )
    exposed = {pile[-1] for pile in new.piles if pile}
    return replace(
        hypothesis,
        odds=hypothesis.odds + MISSING * (len(involved.intersection(missing)) + assumed),
        is_pending=_is_pending(before, hypothesis, moved, seen, observation),
        is_witnessed=not in_hand
        and (involved | exposed).isdisjoint(unseen)
        and all(new.pile_of[card] == HOME_PILES[card.suit] for card in gone_unseen)
        and not _lie_under_a_stranger(after.where, before, seen, observation)
        and not may_be_fingered(after.where[moved], observation),
        is_let_go=are_let_go(exposed.intersection(moved), seen, observation),
        swap=_swap(before, after, seen, moved),
    )


def may_be_fingered(centres: np.ndarray, observation: Observation) -> bool:
    """Whether fingers that the hand's mask lacks could reach a card at one of these (n, 2) centres."""
    return bool(observation.hand.touches(np.vstack([centres, centres + (0, FINGER)]), FINGER).any())


def are_let_go(uncovered: Collection[Card], seen: Seen, observation: Observation) -> bool:
    """An uncovered card that shows no index at one of its ends most likely has fingers there."""
    return all(_lies_bare(card, seen, observation) for card in uncovered if card in seen)


def _lies_bare(card: Card, seen: Seen, observation: Observation) -> bool:
    return card in seen and bool(observation.tracks.cards.ends[seen[card]].all())


def _has_left(card: Card, before: Belief, seen: Seen, observation: Observation) -> bool:
    """What it lay on, a card or the table, is in full view."""
    if isinstance(support := before.board.supports[card], Card):
        return _lies_bare(support, seen, observation)
    return not observation.disturbs(before.where[[card]]).any()


def _lie_under_a_stranger(centres: np.ndarray, before: Belief, seen: Seen, observation: Observation) -> bool:
    """Whether a whole card with no name lies there. It may have moved there, while its old place is misread."""
    cards = observation.tracks.cards
    is_a_stranger = cards.ends.all(1) & (cards.confidence * cards.probabilities.max(1) > PLAINLY_READ)
    is_a_stranger &= ~before.is_home[cards.probabilities.argmax(1)]  # those peek from a fanned foundation
    is_a_stranger[list(seen.values())] = False
    return bool(collide(cards.centres[is_a_stranger], centres).any())


def _is_pending(
    before: Belief, hypothesis: Hypothesis, moved: list[Card], seen: Seen, observation: Observation
) -> bool:
    new, known = hypothesis.board, before.layout.places[before.layout.known]
    is_in_a_new_place = ~collide(hypothesis.belief.where[moved], known)
    # A free cell that seems to have been moved may be a new foundation, with a card that is not seen under it.
    if (hypothesis.missing or hypothesis.hidden) and new.key == before.board.key and is_in_a_new_place.any():
        return True
    for card, is_new, may_have_stayed in zip(
        moved, is_in_a_new_place, observation.disturbs(before.where[moved]), strict=True
    ):
        # What turns up where nothing has lain may be a stray, and a lone corner on a foundation may be a misread
        # one from under its top card, until their doubles are seen to have left.
        is_a_corner = hypothesis.belief.is_home[card] and not _lies_bare(card, seen, observation)
        may_be_a_stray = is_a_corner or (is_new and new.piles[new.pile_of[card]][0] == card)
        may_be_in_a_hand = card not in seen and card in new.showing and bool(observation.hand or observation.moving)
        if (may_have_stayed and (card not in seen or may_be_a_stray)) or may_be_in_a_hand:
            return True
        if card in hypothesis.in_hand or new.supports[card] in hypothesis.hidden:
            return True
    return False


def _swap(before: Belief, after: Belief, seen: Seen, moved: list[Card]) -> tuple[Card, Card] | None:
    cards = [card for card in moved if card in seen]
    pairs = np.argwhere(distances(after.where[cards], before.where[cards]) < SAME_PLACE)
    choices = [(cards[i], cards[j]) for i, j in pairs if i != j]
    return max(choices, key=lambda pair: before.mix_up_odds(*pair), default=None)
