"""Accounts of a still table. Each gives every card a name or none, and every pile a role."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...engine.cards import DECK, Card
from ...vision.detections import Detections
from ...vision.identity import NO_CARD
from .diagnosis import TWIN
from .foundations import CONSIDERED, FORCED, Division, divisions
from .groups import grouping_odds
from .layout import MOST_READINGS, Choice, PlacedPile, Role, TableLayout, likeliest
from .lone_cards import ways_to_lie
from .piles import piles_of

PARKED_ACE = -6.0  # These log odds make a lone ace count as home, wherever it lies among the places.


@dataclass(frozen=True)
class Account:
    division: Division
    named: dict[int, Card]  # These are the cards outside the foundations, by detection.
    apart: set[int]  # These detections overlap no other.
    piles: list[list[int]]  # They hold the named detections.
    placed: list[PlacedPile]  # These are the same piles in their roles, and then the foundations.
    foundations: list[int]  # This is each suit's rank at home.
    odds: float

    @property
    def unnamed(self) -> list[int]:
        return [i for i in self.division.loose if i not in self.named]

    @cached_property
    def missing(self) -> list[Card]:
        """Return the cards that are neither seen nor under a foundation's top card."""
        seen = set(self.named.values())
        return [card for card in DECK if card.rank > self.foundations[card.suit] and card not in seen]

    @property
    def in_cells(self) -> list[Card]:
        return [card for pile in self.placed if pile.role == Role.CELL for card in pile.cards]

    def places(self, role: Role) -> np.ndarray:
        return _places(self.placed, role)


def accounts(
    cards: Detections,
    strict: bool,
    finished: Collection[int],
    known: TableLayout | None,
    stacks: np.ndarray,
    answers: Mapping[tuple[int, Role], bool],
) -> list[Account]:
    """Return the likely accounts that agree with the player's answers, the likeliest first."""
    at_home = {i: is_so for (i, role), is_so in answers.items() if role == Role.HOME}
    in_cells = {i: is_so for (i, role), is_so in answers.items() if role == Role.CELL}
    found: list[Account] = []
    for division in divisions(cards, known, stacks, at_home):
        if found and division.odds < max(account.odds for account in found) - CONSIDERED:
            break
        found += _accounts(cards, division, strict, finished, known, in_cells)
    return sorted(found, key=lambda account: -account.odds)


def _accounts(
    cards: Detections,
    division: Division,
    strict: bool,
    finished: Collection[int],
    known: TableLayout | None,
    in_cells: Mapping[int, bool],
) -> Iterator[Account]:
    in_play = np.array([*division.loose, *division.homes], int)
    apart = {in_play[pile[0]] for pile in piles_of(cards.centres[in_play], cards.angles[in_play]) if len(pile) == 1}
    named = {}
    for i, card in zip(division.loose, division.naming.cards, strict=True):
        # In a column, a second 3♦ is more often a misread 3♥ than a card of another deck.
        is_a_twin = not strict and i not in apart and cards.probabilities[i].argmax() == card ^ 3
        if card != NO_CARD and cards.probabilities[i, card] > FORCED * (TWIN if is_a_twin else 1):
            named[i] = DECK[card]
    kept = np.array(list(named), int)
    piles = [kept[pile].tolist() for pile in piles_of(cards.centres[kept], cards.angles[kept])]
    has_a_spread = any(len(pile) > 1 for pile in piles)
    foundations = _foundations(division.homes.values(), named.values(), finished, on_trust=int(has_a_spread))
    homes = [
        PlacedPile(Role.HOME, DECK[card.suit : card + 1 : 4], cards.centres[i]) for i, card in division.homes.items()
    ]
    for placed, odds in _roles(cards, piles, named, division, known, in_cells):
        if not known:
            odds += grouping_odds(_places(placed, Role.CELL), _places(homes, Role.HOME))
            odds += PARKED_ACE * sum(pile.role == Role.CELL and pile.cards[0].rank == 1 for pile in placed)
        yield Account(division, named, apart, piles, placed + homes, foundations, division.odds + odds)


def _places(piles: list[PlacedPile], role: Role) -> np.ndarray:
    return np.reshape([pile.at for pile in piles if pile.role == role], (-1, 2))


def _foundations(
    tops: Collection[Card], loose: Collection[Card], finished: Collection[int], on_trust: int
) -> list[int]:
    """Return each suit's rank at home.

    A finished suit may lie face down. So many are taken on trust, but no more, or any few cards would make a game.
    """
    absent = set(range(4)) - {card.suit for card in (*tops, *loose)}
    face_down = absent if len(absent) < 4 and len(absent - set(finished)) <= on_trust else ()
    ranks = {card.suit: card.rank for card in tops}
    return [13 if suit in face_down else ranks.get(suit, 0) for suit in range(4)]


def _roles(
    cards: Detections,
    piles: list[list[int]],
    named: dict[int, Card],
    division: Division,
    known: TableLayout | None,
    in_cells: Mapping[int, bool],
) -> list[tuple[list[PlacedPile], float]]:
    """Return the likely roles of the piles that are no foundations, with their log odds against the best.

    A spread is a column, and a lone card may be in a column or a free cell.
    """

    def placed(pile: list[int], role: Role) -> PlacedPile:
        return PlacedPile(role, tuple(named[i] for i in pile), cards.centres[pile[0]])

    spreads = [placed(pile, Role.COLUMN) for pile in piles if len(pile) > 1]
    lone = [pile[0] for pile in piles if len(pile) == 1]
    if not known:
        heads, homes = _places(spreads, Role.COLUMN), cards.centres[list(division.homes)]
        told = {number: in_cells[i] for number, i in enumerate(lone) if i in in_cells}
        # Cards that show an index at both ends do not show which way up the table is.
        far, near = cards.corner_counts[list(named)].sum(0)
        ways = ways_to_lie(heads, cards.centres[lone], homes, told, not spreads and far < 2 * near)[:MOST_READINGS]
        return [
            (spreads + [placed([i], role) for i, role in zip(lone, roles, strict=True)], odds) for roles, odds in ways
        ]
    choices: list[list[Choice]] = [[(spread, 0)] for spread in spreads]
    for i in lone:
        neighbours = cards.centres[[other for other in (*division.homes, *lone) if other != i]]
        options = (placed([i], role) for role in (Role.COLUMN, Role.CELL))
        choices.append([(option, known.odds(*option, neighbours)) for option in options])
    return list(likeliest(choices))
