"""Named cards to the boards that they may make. A card that is not seen stays on the card that it lay on."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import COLUMN_PILES, Pile
from ...vision.observation import SAME_PLACE, Tracks, coincide
from ...vision.plane import distances
from ..reading.columns import collide
from ..reading.layout import ROLES, SAME_SPOT, Choice, Placed, Role, likeliest
from ..reading.piles import piles_of
from ..reading.proposals import LANE
from .belief import Belief, Seen

LOOSE = 0.5  # card widths of bare table between a column's end and a card that was meant to lie on it


def arrangements(belief: Belief, tracks: Tracks, seen: Seen, any_moved: bool) -> Iterator[tuple[Belief, float]]:
    """Each with the log odds of its piles' roles."""
    # One suit of which nothing shows may have been finished and turned face down. More are being cleared away.
    unseen_suits = {card.suit for card in belief.board.showing} - {card.suit for card in seen}
    finishing = [None, *unseen_suits] if len(unseen_suits) == 1 and seen else [None]
    if not any_moved and len(finishing) == 1:
        yield belief.seeing(tracks, seen), 0
        return
    where, angles = belief.where.copy(), np.zeros(52)
    where[list(seen)] = tracks.cards.centres[list(seen.values())]
    angles[list(seen)] = tracks.cards.angles[list(seen.values())]
    for under, card in (pair for column in belief.board.piles[:8] for pair in pairwise(column)):
        if card not in seen:
            where[card] += where[under] - belief.where[under]
    for piles, odds in likeliest(_choices(belief, where, angles, seen)):
        for filled in (_with_foundations_filled(piles, seen, suit) for suit in finishing):
            if found := belief.layout.with_piles(filled):
                at = where.copy()
                for home in (pile for pile in filled if pile.role == Role.HOME):
                    at[[card for card in home.cards if card not in seen]] = home.at
                yield replace(belief, board=found[0], layout=found[1], where=at).seeing(tracks, seen), odds


def _choices(belief: Belief, where: np.ndarray, angles: np.ndarray, seen: Seen) -> list[list[Choice]]:
    """For each pile, the roles that it may have. `where` (52, 2) and `angles` (52,) are as the cards now lie."""
    homes = [home for home in belief.board.piles[12:] if home]
    # A finished foundation that is not seen lies face down: nothing is built on it, and its place may be a guess.
    face_down = [home for home in belief.board.finished if seen.keys().isdisjoint(home)]
    cards = sorted(set(DECK).difference(*face_down))
    stayed = {card for card in cards if math.dist(where[card], belief.where[card]) < SAME_SPOT}
    spots = where.copy()
    for home in homes:  # however it is fanned, what is left of it is one pile, where its top card lay
        spots[list(stayed.intersection(home))] = belief.where[home[-1]]
    # In play, a card that is laid a little past a column's end belongs to it, unless it lies in a known place.
    in_a_place = collide(spots[cards], belief.layout.places[8:][belief.layout.known[8:]])
    in_a_column = np.array([card in stayed and belief.board.pile_of[card] in COLUMN_PILES for card in cards])
    # A pile that has stayed where it was does not come to lie on another, however close that is.
    has_stayed, numbers = np.isin(cards, list(stayed)), np.array([belief.board.pile_of[card] for card in cards])
    is_a_base = has_stayed & [not isinstance(belief.board.supports[card], Card) for card in cards]
    slack = np.where((numbers[:, None] != numbers) & is_a_base, -LOOSE, LOOSE * np.outer(in_a_column, ~in_a_place))
    piles = [[cards[i] for i in pile] for pile in piles_of(spots[cards], angles[cards], slack)]
    stacks = np.array([where[pile[0]] for pile in piles if np.ptp(where[pile, 1]) < SAME_PLACE]).reshape(-1, 2)
    choices = [list(_roles(pile, stayed, belief, where, seen, stacks)) for pile in piles]
    return choices + [[(Placed(Role.HOME, home, where[home[-1]]), 0)] for home in face_down]


def _roles(
    pile: list[Card], stayed: set[Card], belief: Belief, where: np.ndarray, seen: Seen, stacks: np.ndarray
) -> Iterator[Choice]:
    """`pile` runs from far to near. A stack is ordered by what lay there before, and a foundation then by rank."""
    old = belief.board
    base = min(stayed.intersection(pile), key=lambda card: old.piles[old.pile_of[card]].index(card), default=None)
    was = () if base is None else old.piles[old.pile_of[base]]
    own, new = [card for card in was if card in pile], [card for card in pile if card not in was]
    as_home = (*own, *sorted(new, key=lambda card: (card not in seen, card)))
    top = next((card for card in reversed(as_home) if card in seen), as_home[-1])
    options = {
        Role.COLUMN: Placed(Role.COLUMN, tuple(pile), where[pile[0]]),
        Role.CELL: Placed(Role.CELL, (*own, *new), where[(*own, *new)[0]]),
        Role.HOME: Placed(Role.HOME, as_home, where[top]),
    }
    # Only a lone card leaves room for doubt about its place, and only a new card on it gives cause.
    if base is not None and (len(own) > 1 or not new):
        yield options[ROLES[old.pile_of[base]]], 0
        return
    neighbours = stacks[~coincide(stacks, where[pile])]
    homes = np.array([*belief.layout.homes.values()]).reshape(-1, 2)
    for role, placed in options.items():
        lower = DECK[placed.cards[0].suit : placed.cards[0] : 4]
        # A card that cannot be home, far from the foundations, has only been set aside.
        if (
            role == Role.HOME
            and not seen.keys().isdisjoint(lower)
            and not (distances(homes, placed.at[None]) < LANE).any()
        ):
            continue
        yield placed, belief.layout.odds(role, placed.cards, where[placed.cards[0]], neighbours)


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
