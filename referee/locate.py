"""Spots → a guess at the table. A card that is not seen stays where it was believed to be."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..engine.cards import DECK, Card
from ..engine.physical_board import COLUMN_PILES, HOME_PILES, PhysicalBoard
from ..vision.detections import Detections
from ..vision.identity import NO_CARD, name_cards
from ..vision.observation import Observation
from ..vision.plane import CARD_HEIGHT, distances
from .belief import Belief
from .layout import SAME_COLUMN, arrange, in_order
from .top_row import Unclear, place_top_row

UNMOVED = 0.16  # card widths
LIFTED = 0.5
# Log odds that favour one name for a spot.
STAYED = 9.0  # the card was believed to lie just there
STAYED_HOME = 5.5  # less on a foundation, where the next card comes to lie in the same place
MOVED = 4.0  # it should be showing somewhere
DUG_OUT = -2.0  # it was believed to lie under others on a foundation
STRAY = -3.0
CLEARLY_READ = 0.8  # the chance that a card in a new place needs, to be blamed for a foul


@dataclass(frozen=True)
class Guess:
    table: PhysicalBoard
    seen: dict[Card, np.ndarray]  # centres
    doubtful: bool  # it rests on a moved card that is named by elimination
    unmoved: bool = False  # every card lies just where it did


def name_spots(spots: Detections, belief: Belief) -> dict[Card, int]:
    in_place, elsewhere = np.full(52, STAYED), np.full(52, MOVED)
    at_home = [card for number in HOME_PILES for card in belief.table.piles[number]]
    in_place[at_home], elsewhere[at_home] = STAYED_HOME, DUG_OUT
    elsewhere[belief.table.showing] = MOVED
    stayed = distances(spots.centres, belief.where) < UNMOVED
    log_odds = np.log(spots.probabilities * spots.confidence[:, None] + 1e-4) + np.where(stayed, in_place, elsewhere)
    cards = name_cards(log_odds, np.log(1 - spots.confidence + np.exp(STRAY))).cards
    return {
        DECK[card]: i
        for i, card in enumerate(cards.tolist())
        if card != NO_CARD and (stayed[i, card] or spots.confidence[i] > 0.5)
    }


def guesses(spots: Detections, named: dict[Card, int], belief: Belief, view: Observation) -> Iterator[Guess | Unclear]:
    """With every named card and then, if some are in doubt, without those."""
    seen = {card: spots.centres[i] for card, i in named.items()}
    shifts = np.linalg.norm(spots.centres[list(named.values())] - belief.where[list(named)], axis=1)
    if shifts.max(initial=0) < UNMOVED / 2:
        hidden = view.covers(belief.where)
        if all(card in seen or hidden[card] for card in belief.table.showing):
            yield Guess(belief.table, seen, False, unmoved=True)
            return
    if view.covers(spots.centres[list(named.values())][shifts > LIFTED]).any():
        yield Guess(belief.table, seen, False)  # no need to work out where a card in the hand would belong
        return
    sureness = spots.probabilities * spots.confidence[:, None]
    clear = {
        card: centre
        for card, centre in seen.items()
        if sureness[named[card], card] > CLEARLY_READ or math.dist(centre, belief.where[card]) < UNMOVED
    }
    for cards in (seen, clear)[: 1 + (len(clear) < len(seen))]:
        try:
            yield Guess(_table(cards, belief, view), cards, len(cards) > len(clear))
        except Unclear as unclear:
            yield unclear


def is_in_hand(guess: Guess, belief: Belief, view: Observation) -> bool:
    """Whether a hand touches a card that is not where it was. Only a card at rest makes a move."""
    if guess.unmoved or not len(view.busy):
        return False
    new, old = guess.table, belief.table
    displaced = [
        centre
        for card, centre in guess.seen.items()
        if (new.supports[card], new.pile_of[card]) != (old.supports[card], old.pile_of[card])
        or math.dist(centre, belief.where[card]) > LIFTED
    ]
    return bool(view.covers(np.array(displaced).reshape(-1, 2)).any())


def may_hide_a_run(guess: Guess, belief: Belief) -> bool:
    """Whether a card that is not seen could have been carried along, under one that has moved."""
    return any(
        isinstance(under := belief.table.supports[card], Card)
        and under != guess.table.supports[card]
        and under not in guess.seen
        and card.goes_on(under)
        and guess.table.supports[card] != "home"
        for card in guess.seen
    )


def mistaken_pair(guess: Guess, belief: Belief) -> dict[Card, Card]:
    """A card that shows where its look-alike was believed to lie, each with the other's name."""
    cards, others = list(guess.seen), [card for card in belief.table.showing if card in guess.seen]
    centres = np.array(list(guess.seen.values())).reshape(-1, 2)
    for i, j in np.argwhere(distances(centres, belief.where[others]) < UNMOVED / 2):
        card, other = cards[i], others[j]
        if card != other and (card.rank == other.rank or card.suit == other.suit):
            return {card: other, other: card}
    return {}


def _table(seen: dict[Card, np.ndarray], belief: Belief, view: Observation) -> PhysicalBoard:
    cards = list(seen)
    layout = arrange(np.array(list(seen.values())).reshape(-1, 2), belief.line)
    top, chains = ([[cards[i] for i in pile] for pile in piles] for piles in (layout.top, layout.columns))
    stacks = place_top_row(top, seen, belief, view)
    placed = {*seen, *(card for stack in stacks for card in stack)}
    where = {card: seen.get(card, belief.where[card]) for card in DECK}
    for number in COLUMN_PILES:
        _keep_unseen(belief.table.piles[number], placed, chains, where)
    chains.sort(key=lambda chain: where[chain[0]][0])
    _check_shape(chains, seen, where, belief)
    xs = np.array([where[chain[0]][0] for chain in chains])
    # Order decides more than distance does, since columns drift and the empty ones were only guessed.
    numbers = in_order(np.minimum(abs(xs[:, None] - belief.column_xs), 2))
    columns = dict(zip(numbers, map(tuple, chains), strict=True))
    return PhysicalBoard((*(columns.get(number, ()) for number in COLUMN_PILES), *stacks))


def _keep_unseen(
    pile: tuple[Card, ...], placed: set[Card], chains: list[list[Card]], where: dict[Card, np.ndarray]
) -> None:
    """Put each unseen card of a believed column back on the card that it lay on."""
    chain: list[Card] | None = None
    for depth, card in enumerate(pile):
        if card in placed:
            chain = next((chain for chain in chains if card in chain), None)
            continue
        if depth == 0:
            x = where[card][0]
            chain = next(
                (chain for chain in chains if set(chain[:1]) & set(pile) and abs(where[chain[0]][0] - x) < 1),
                None,
            )
            chain = chain or next((chain for chain in chains if abs(where[chain[0]][0] - x) < SAME_COLUMN), None)
            if chain is None:
                chains.append(chain := [])
            chain.insert(0, card)
            continue
        # If the card under it has gone, it went along only if a card that lay on it did too.
        if chain is None or not (
            chain[0] == pile[0] and _stayed(chain, pile[:depth], where[card], where) or set(pile[depth:]) & set(chain)
        ):
            raise Unclear(f"I can't see where the {card.name} went.")
        chain.insert(chain.index(pile[depth - 1]) + 1, card)


def _stayed(chain: list[Card], under: tuple[Card, ...], old_place: np.ndarray, where: dict[Card, np.ndarray]) -> bool:
    return tuple(chain[: len(under)]) == under and abs(where[under[-1]][0] - old_place[0]) < 1


def _check_shape(
    chains: list[list[Card]], seen: dict[Card, np.ndarray], where: dict[Card, np.ndarray], belief: Belief
) -> None:
    heads = [where[chain[0]][0] for chain in chains]
    for chain, x in zip(chains, heads, strict=True):
        for depth, card in enumerate(chain):
            if card not in seen or belief.table.supports[card] == (chain[depth - 1] if depth else "column"):
                continue
            if math.dist(seen[card], belief.where[card]) < UNMOVED:
                continue  # the card under it was pulled out
            level = where[chain[depth - 1]][1] if depth else belief.line
            crowded = not depth and (len(chains) > 8 or sum(abs(x - other) < 0.8 for other in heads) > 1)
            if crowded or seen[card][1] - level > CARD_HEIGHT * 1.1:
                raise Unclear(f"The {card.name} lies in no column. Put it squarely on one.")
    if len(chains) > 8:
        raise Unclear("I see more than eight columns. Straighten them a little.")
