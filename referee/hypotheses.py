"""Named tracks to hypotheses of how the cards now lie. A card that is not seen stays on the card that it lay on."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..engine.cards import DECK, Card
from ..engine.physical_board import COLUMN_PILES, HOME_PILES, PhysicalBoard, Pile
from ..vision.observation import SAME_PLACE, Observation, coincide
from ..vision.plane import distances
from .belief import LEAST_READING, NO_NAME, Belief
from .columns import collide
from .diagnosis import PLAINLY_READ
from .layout import SAME_SPOT, Choice, Placed, Role, likeliest
from .piles import piles_of

MISSING = -2.5  # log odds of a card that should be in plain view and is not; twice that if it has a part in the change
GRIPPED = -12.0  # log odds of an uncovered card showing no index at one of its ends: fingers are likelier
FINGER = 0.45  # card widths; the hand's mask may lack this much, so a card so near to it is not blamed yet
Seen = Mapping[Card, int]  # each card's number among the tracks


@dataclass(frozen=True)
class Hypothesis:
    belief: Belief  # what would be believed if it were taken
    odds: float = 0.0  # log odds of what is seen, given this board: 0 if all is just as it should be
    missing: tuple[Card, ...] = ()  # should be in plain view, and are not
    hidden: tuple[Card, ...] = ()  # in a hand, under one, or in a place that is yet to be read
    in_hand: tuple[Card, ...] = ()  # lifted and not let go, so taken to lie where they did
    is_pending: bool = False  # it moves a card that a hand may yet prove to have or to hide
    is_witnessed: bool = True  # every card that could excuse an illegal move is seen, and no hand is near the move
    grip_odds: float = 0.0  # log odds that the moved cards were let go, should a hand have been overlooked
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
    if (shifts > SAME_SPOT).sum() * 2 > len(belief.board.showing):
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
    doubtful = ~held & (sureness < PLAINLY_READ)
    variants = [(~held, np.log(sureness[~held]).sum())]
    if doubtful.any():
        variants.append(
            (~held & ~doubtful, np.log(1 - tracks.cards.confidence[numbers[doubtful]] + np.exp(NO_NAME)).sum())
        )
    for kept, odds in variants:
        some = {DECK[card]: i for card, i in zip(cards[kept].tolist(), numbers[kept].tolist(), strict=True)}
        for after, place_odds in _beliefs(belief, some, observation, moved[kept].any()):
            yield _weighed(belief, after, some, observation, in_hand, float(odds) + place_odds)


def _beliefs(belief: Belief, seen: Seen, observation: Observation, any_moved: bool) -> Iterator[tuple[Belief, float]]:
    """The boards that these cards may make, each with the log odds of its piles' roles."""
    old, tracks = belief.board, observation.tracks
    # One suit of which nothing shows may have been finished and turned face down. More are being cleared away.
    unseen_suits = {card.suit for card in old.showing} - {card.suit for card in seen}
    finishing = [None, *unseen_suits] if len(unseen_suits) == 1 and seen else [None]
    if not any_moved and len(finishing) == 1:
        yield belief.seeing(tracks, seen), 0
        return
    where, angles = belief.where.copy(), np.zeros(52)
    where[list(seen)] = tracks.cards.centres[list(seen.values())]
    angles[list(seen)] = tracks.cards.angles[list(seen.values())]
    for pile in old.piles[:8]:
        for under, card in zip(pile, pile[1:], strict=False):
            if card not in seen:
                where[card] += where[under] - belief.where[under]
    # A finished foundation that is not seen lies face down: nothing is built on it, and its place may be a guess.
    face_down = [pile for pile in old.piles[12:] if len(pile) == 13 and not seen.keys() & pile]
    cards = sorted(set(DECK).difference(*face_down))
    # However a foundation is fanned, what is left of it is one pile, where its top card lay.
    spots = where.copy()
    for home in filter(None, old.piles[12:]):
        left = [card for card in home if math.dist(where[card], belief.where[card]) < SAME_SPOT]
        spots[left] = belief.where[home[-1]]
    piles = [[cards[i] for i in pile] for pile in piles_of(spots[cards], angles[cards])]
    stacks = np.array([where[pile[0]] for pile in piles if np.ptp(where[pile, 1]) < SAME_PLACE]).reshape(-1, 2)
    choices = [list(_roles(pile, belief, where, seen, stacks)) for pile in piles]
    choices += [[(Placed(Role.HOME, pile, where[pile[-1]]), 0)] for pile in face_down]
    for placed, odds in likeliest(choices):
        for variant in (_with_foundations_filled(placed, seen, suit) for suit in finishing):
            if found := belief.layout.with_piles(_fifth_cell_stacked(variant, belief)):
                board, layout = found
                at = where.copy()
                for home in (placed for placed in variant if placed.role == Role.HOME):
                    at[[card for card in home.cards if card not in seen]] = home.at
                yield replace(belief, board=board, layout=layout, where=at).seeing(tracks, seen), odds


def _roles(pile: list[Card], belief: Belief, where: np.ndarray, seen: Seen, stacks: np.ndarray) -> Iterator[Choice]:
    """`pile` runs from far to near. A stack's cards are ordered by what lay there before, and then by rank."""
    old = belief.board
    stayed = [
        card
        for card, shift in zip(pile, np.hypot(*(where[pile] - belief.where[pile]).T), strict=True)
        if shift < SAME_SPOT
    ]
    base = min(stayed, key=lambda card: old.piles[old.pile_of[card]].index(card), default=None)
    number = None if base is None else old.pile_of[base]
    was = () if number is None else old.piles[number]
    own, new = [card for card in was if card in pile], [card for card in pile if card not in was]
    # Only a lone card leaves room for doubt about its place, and only a new card on it gives cause.
    is_settled = len(own) > 1 or not new
    settled_role = Role.COLUMN if number in COLUMN_PILES else Role.HOME if number in HOME_PILES else Role.CELL
    for role in [settled_role] if is_settled else Role:
        cards = (
            tuple(pile)
            if role == Role.COLUMN
            else (*own, *(sorted(new, key=lambda card: (card not in seen, card)) if role == Role.HOME else new))
        )
        at = where[cards[-1] if role == Role.HOME else cards[0]]
        if role == Role.HOME and not new:
            at = where[next((card for card in reversed(cards) if card in seen), cards[-1])]
        odds = (
            0
            if is_settled
            else belief.layout.odds(role, cards, where[cards[0]], stacks[~coincide(stacks, where[pile])])
        )
        yield Placed(role, cards, at), odds


def _with_foundations_filled(piles: list[Placed], seen: Seen, finished: int | None) -> list[Placed]:
    """Cards that are not seen go under a foundation's top card, if it needs them: several went home behind one hand."""
    wanted: dict[int, Pile] = {}
    taken: set[Card] = set()
    for i, pile in enumerate(piles):
        suit = pile.cards[0].suit
        own = [card for card in pile.cards if card.suit == suit]
        if pile.role == Role.HOME and all(card in own or card not in seen for card in pile.cards):
            whole = DECK[suit::4] if suit == finished else DECK[suit : max(own) + 1 : 4]
            if (absent := set(whole) - set(own)) and absent.isdisjoint(seen) and taken.isdisjoint(whole):
                wanted[i] = whole
                taken.update(whole)
    filled = [
        wanted.get(i, ()) + tuple(card for card in pile.cards if card not in taken) for i, pile in enumerate(piles)
    ]
    return [pile._replace(cards=cards) for pile, cards in zip(piles, filled, strict=True) if cards]


def _fifth_cell_stacked(piles: list[Placed], belief: Belief) -> list[Placed]:
    """A card set down beside four full free cells is one too many for the nearest of them."""
    cells = [pile for pile in piles if pile.role == Role.CELL]
    if len(cells) != 5:
        return piles
    cells.sort(key=lambda pile: np.hypot(*(pile.at - belief.where[pile.cards[0]])))
    *others, extra = cells
    others.sort(key=lambda pile: np.hypot(*(pile.at - extra.at)))
    others[0] = others[0]._replace(cards=others[0].cards + extra.cards)
    return [pile for pile in piles if pile.role != Role.CELL] + others


def _weighed(
    before: Belief, after: Belief, seen: Seen, observation: Observation, in_hand: tuple[Card, ...], odds: float
) -> Hypothesis:
    old, new = before.board, after.board
    unseen = [card for card in new.showing if card not in seen]
    is_hidden = observation.disturbs(after.where[unseen]) if unseen else ()
    hidden = tuple(card for card, hides in zip(unseen, is_hidden, strict=True) if hides or card in in_hand)
    missing = tuple(card for card in unseen if card not in hidden)
    if not unseen:
        after = after.with_strays(observation, seen)
    if new is old:
        return Hypothesis(after, odds + MISSING * len(missing), missing, hidden, in_hand)

    shifted = np.linalg.norm(after.where - before.where, axis=1) > SAME_SPOT
    moved = [card for card in DECK if shifted[card] or new.supports[card] != old.supports[card]]
    landed_on = {new.supports[card] for card in moved}
    involved = {*moved, *landed_on, *(old.supports[card] for card in moved)}
    involved |= {pile[-1] for card in moved if (pile := new.piles[old.pile_of[card]])}
    gone_unseen = [card for card in moved if card not in seen]
    is_pending = bool(landed_on.intersection(hidden)) or any(
        card in in_hand or (card in unseen and bool(observation.hand or observation.moving)) or was_hidden
        for card, was_hidden in zip(gone_unseen, observation.disturbs(before.where[gone_unseen]), strict=True)
    )
    # What turns up where nothing has lain may be a stray, until its double is seen to have left.
    known = before.layout.places[before.layout.known]
    founding = [card for card in moved if new.piles[new.pile_of[card]][0] == card and card in seen]
    is_pending |= bool((~collide(after.where[founding], known) & observation.disturbs(before.where[founding])).any())
    exposed = {pile[-1] for pile in new.piles if pile}
    is_witnessed = not in_hand and (involved | exposed).isdisjoint(unseen)
    is_witnessed &= all(new.pile_of[card] == HOME_PILES[card.suit] for card in gone_unseen)
    is_witnessed &= not observation.hand.touches(after.where[moved], FINGER).any()
    # Each card that is taken to have gone home unseen is as much to ask as one that is missing.
    assumed = [card for card in gone_unseen if card not in unseen and new.pile_of[card] != old.pile_of[card]]
    odds += MISSING * (len(missing) + len(involved.intersection(missing)) + min(len(assumed), 1))
    ends = observation.tracks.cards.ends[[seen[card] for card in exposed.intersection(moved, seen)]]
    grip_odds = 0 if ends.all() else GRIPPED
    swap = _swap(before, after, seen, moved)
    return Hypothesis(after, odds, missing, hidden, in_hand, is_pending, is_witnessed, grip_odds, swap)


def _swap(before: Belief, after: Belief, seen: Seen, moved: list[Card]) -> tuple[Card, Card] | None:
    cards = [card for card in moved if card in seen]
    pairs = np.argwhere(distances(after.where[cards], before.where[cards]) < SAME_PLACE)
    choices = [(cards[i], cards[j]) for i, j in pairs if i != j]
    return max(choices, key=lambda pair: before.mix_up_odds(*pair), default=None)
