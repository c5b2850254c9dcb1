"""Which piles of the top row are free cells and which are foundations, and what lies hidden in them."""

import numpy as np

from ..engine.cards import DECK, Card
from ..engine.physical_board import CELL_PILES, HOME_PILES, Pile
from ..vision.observation import Observation
from .belief import Belief
from .layout import letter_cells

SAME_PILE = 0.55  # card widths


class Unclear(Exception):
    """What is seen makes no table yet. The message tells the player why."""


def place_top_row(
    piles: list[list[Card]], seen: dict[Card, np.ndarray], belief: Belief, view: Observation
) -> list[Pile]:
    """The four free cells, then the four foundations."""
    old = belief.table.piles
    hidden = view.covers(belief.where)
    pile_xs = [float(seen[pile[0]][0]) for pile in piles]
    xs = {n: float(belief.where[old[n][-1], 0]) for n in (*CELL_PILES, *HOME_PILES) if old[n]}
    for number in xs:
        if (slid := _slid_to(number, piles, pile_xs, seen, belief, bool(hidden[old[number][-1]]))) is not None:
            xs[number] = slid

    def is_still_in(card: Card, number: int) -> bool:
        return card not in seen or any(
            card in pile and abs(x - xs[number]) < SAME_PILE for pile, x in zip(piles, pile_xs, strict=True)
        )

    stacks = {number: [card for card in old[number] if is_still_in(card, number)] for number in xs}
    stacks = {number: stack for number, stack in stacks.items() if stack}
    # Nothing is built on a foundation that lies face down, and its place may only be a guess.
    face_up = [number for number, stack in stacks.items() if len(stack) < 13 or stack[-1] in seen]
    loose = []
    for pile, x in zip(piles, pile_xs, strict=True):
        under = min(face_up, key=lambda number: abs(xs[number] - x), default=None)
        if under is not None and abs(xs[under] - x) < SAME_PILE:
            stacks[under] += [card for card in pile if card not in stacks[under]]
        else:
            loose.append((x, pile))

    for number in CELL_PILES:  # an ace that was taken for parked is built on: it was home
        ace, *rest = stacks.get(number) or [DECK[-1]]
        if ace.rank == 1 and ace + 4 in rest and (home := HOME_PILES[ace.suit]) not in stacks:
            stacks[home], xs[home] = stacks.pop(number), xs[number]

    cells = [(xs[number], stacks[number]) for number in CELL_PILES if number in stacks]
    homes = [stacks.get(number, []) for number in HOME_PILES]
    home_xs = [xs[number] for number in HOME_PILES if number in stacks]
    for x, pile in loose:
        lower = DECK[pile[0].suit : min(pile) : 4]
        founded = bool(lower) and not homes[pile[0].suit] and all(card not in seen for card in lower)
        if _is_foundation(pile, x, founded, [x for x, _ in cells], home_xs, belief) and not all(homes):
            homes[pile[0].suit if not homes[pile[0].suit] else homes.index([])] = pile
            home_xs.append(x)
        else:
            cells.append((x, pile))
    if len(cells) > 4:
        raise Unclear("There are more than four cards in the free cells. Put one back.")
    homes = [_filled(suit, stack, seen, belief, hidden) for suit, stack in enumerate(homes)]
    sent = {card for stack in homes for card in stack}
    cells = sorted((x, kept) for x, stack in cells if (kept := [card for card in stack if card not in sent]))
    letters = letter_cells(np.array([x for x, _ in cells]), belief.column_xs)
    by_letter = {letter: tuple(stack) for letter, (_, stack) in zip(letters, cells, strict=True)}
    return [*(by_letter.get(letter, ()) for letter in range(4)), *map(tuple, homes)]


def _slid_to(
    number: int, piles: list[list[Card]], xs: list[float], seen: dict[Card, np.ndarray], belief: Belief, hidden: bool
) -> float | None:
    """Where a foundation is now, if it was pushed aside whole."""
    stack = belief.table.piles[number]
    top, here = stack[-1], belief.where[stack[-1], 0]
    if number not in HOME_PILES or (hidden and len(stack) > 1):
        return None
    placed = list(zip(piles, xs, strict=True))
    if any(abs(x - here) < SAME_PILE and card.suit == stack[0].suit for pile, x in placed for card in pile):
        return None
    unseen_tops = [pile[-1] for pile in belief.table.piles[8:] if pile and pile[-1] != top and pile[-1] not in seen]
    for pile, x in placed:
        arrived = abs(belief.where[pile[-1], 0] - x) > SAME_PILE
        built_on = top not in seen and not hidden and top + 4 in pile and arrived
        on_another = any(abs(belief.where[card, 0] - x) < SAME_PILE for card in unseen_tops)
        into_a_cell = len(stack) == 1 and belief.side_of(x) == belief.cell_side == -belief.side_of(here) != 0
        if (top in pile or built_on) and not on_another and not into_a_cell:
            return x
    return None


def _is_foundation(
    pile: list[Card], x: float, founded: bool, cell_xs: list[float], home_xs: list[float], belief: Belief
) -> bool:
    """For cards on a bare part of the top row. In doubt, the reading that makes the move legal wins."""
    side = belief.side_of(x) * belief.cell_side  # 1 among the free cells, -1 among the foundations
    nearest_cell, nearest_home = (min((abs(x - other) for other in xs), default=np.inf) for xs in (cell_xs, home_xs))
    if len(cell_xs) >= 4:
        return True
    if min(pile).rank == 1 or founded:
        return side <= 0 or any(belief.side_of(other) == belief.cell_side for other in home_xs)
    mixed = any(belief.side_of(other) == -belief.cell_side for other in cell_xs)
    # The fourth free cell of a wide top row may well lie past the middle, but not beyond a foundation.
    beyond = any((x - other) * belief.cell_side < 0 for other in home_xs) or abs(x - belief.column_xs.mean()) > 1.1
    return side < 0 and not mixed and (beyond or nearest_home < min(nearest_cell - 0.5, 1.6))


def _filled(
    suit: int, stack: list[Card], seen: dict[Card, np.ndarray], belief: Belief, hidden: np.ndarray
) -> list[Card]:
    """With the cards that must have gone under the top one, several having gone home behind one hand."""
    whole = DECK[suit::4]
    if any(card.suit != suit for card in stack) or not stack:
        return stack
    turned_over = len(stack) >= 9 and not hidden[list(whole)].any() and not any(card in seen for card in whole)
    wanted = whole if turned_over else whole[: max(stack).rank]
    absent = [card for card in wanted if card not in stack]
    for card in absent:
        pile = belief.table.piles[belief.table.pile_of[card]]
        riders = pile[pile.index(card) + 1 :]
        if card in seen or any(r in seen and np.hypot(*(seen[r] - belief.where[r])) < 0.2 for r in riders):
            return stack
    if absent and hidden[absent].any():
        raise Unclear(f"I can't see whether the {absent[0].name} has gone home.")
    return list(wanted)
