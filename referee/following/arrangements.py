"""Grouping the cards into piles, and making boards of those."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import COLUMN_PILES, Pile
from ...vision.observation import Tracks
from ..reading.columns import collide
from ..reading.layout import SAME_SPOT, Choice, PlacedPile, Role, likeliest
from ..reading.piles import piles_of
from .belief import Belief, Seen
from .hidden_cards import Placement
from .roles import Grouping

LOOSE = 0.5  # card widths of bare table between a column's end and a card that was meant to lie on it


def arrangements(belief: Belief, placement: Placement, tracks: Tracks, seen: Seen) -> Iterator[tuple[Belief, float]]:
    """Yield each board that cards which lie so may make, with the log odds of its piles' roles."""
    angles = np.zeros(52)
    angles[list(seen)] = tracks.cards.angles[list(seen.values())]
    for piles, odds in likeliest(_choices(belief, placement, angles, seen)):
        for filled in _fillings(belief, _joined(piles, placement.where), seen):
            if found := belief.layout.with_piles(filled):
                where = _with_unseen_cards_fitted(placement.where, filled, seen, belief.index_depth)
                after = replace(belief, board=found[0], layout=found[1], where=where)
                yield after.with_tracks(tracks, seen), odds


def vanished_suit(belief: Belief, seen: Seen) -> int | None:
    """Return the one suit of which nothing shows, which may have been finished and turned face down.

    If several have vanished, the table is being cleared.
    """
    suits = {card.suit for card in belief.board.showing} - {card.suit for card in seen}
    return suits.pop() if len(suits) == 1 and seen else None


def _choices(belief: Belief, placement: Placement, angles: np.ndarray, seen: Seen) -> list[list[Choice]]:
    """Return for each pile the roles that it may have. `angles` is (52,), by card."""
    where, homes = placement.where, [home for home in belief.board.piles[12:] if home]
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
    slack = np.where((numbers[:, None] != numbers) & has_stayed, -LOOSE, LOOSE * np.outer(in_a_column, ~in_a_place))
    piles = [
        sorted((cards[i] for i in pile), key=lambda card: placement.heights[card])
        for pile in piles_of(spots[cards], angles[cards], slack)
    ]
    grouping = Grouping(belief, piles, where, stayed, seen)
    choices = [list(grouping.roles(pile)) for pile in piles]
    return choices + [[(PlacedPile(Role.HOME, home, where[home[-1]]), 0)] for home in face_down]


def _joined(piles: list[PlacedPile], where: np.ndarray) -> list[PlacedPile]:
    """Return the piles, with the parts of a split column, which all give its head as their place, made into one."""
    joined: dict[object, PlacedPile] = {}
    for pile in sorted(piles, key=lambda pile: math.dist(pile.at, where[pile.cards[0]]) * (pile.role == Role.COLUMN)):
        key = tuple(pile.at) if pile.role == Role.COLUMN else pile.cards
        joined[key] = pile._replace(cards=joined[key].cards + pile.cards) if key in joined else pile
    return list(joined.values())


def _fillings(belief: Belief, piles: list[PlacedPile], seen: Seen) -> Iterator[list[PlacedPile]]:
    """Yield the piles with and without unseen cards gone under the foundations' top cards."""
    fillings = [
        _with_foundations_filled(piles, seen, suit) for suit in dict.fromkeys((None, vanished_suit(belief, seen)))
    ]
    yield from {tuple(pile.cards for pile in filled): filled for filled in (*fillings, piles)}.values()


def _with_foundations_filled(piles: list[PlacedPile], seen: Seen, finished: int | None) -> list[PlacedPile]:
    """Return the piles with the unseen cards that a foundation lacks put under its top card, or its suit finished."""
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


def _with_unseen_cards_fitted(where: np.ndarray, piles: list[PlacedPile], seen: Seen, index_depth: float) -> np.ndarray:
    """Return the (52, 2) centres, with unseen cards at their foundation, or in the room that their column leaves."""
    where = where.copy()
    for pile in piles:
        unseen: list[Card] = []
        for card in pile.cards:
            if card not in seen:
                unseen.append(card)
            elif unseen and pile.role == Role.COLUMN:
                across, along = where[card] - where[unseen[-1]]
                if abs(across) < SAME_SPOT and along < index_depth:
                    first = where[card, 0], min(where[unseen[0], 1], where[card, 1])
                    where[unseen] = np.linspace(first, where[card], len(unseen), endpoint=False)
                unseen = []
        if pile.role == Role.HOME:
            where[unseen] = pile.at
    return where
