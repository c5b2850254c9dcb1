"""Naming the cards of a table of which nothing is known, and choosing the piles that are foundations.

The two go together: a stack is a foundation exactly when the lower cards of its suit are nowhere else on the table.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ...engine.cards import DECK, Card
from ...vision.detections import Detections
from ...vision.identity import FORBIDDEN, NO_CARD, STRAY, Naming, name_cards
from ...vision.observation import SAME_PLACE, coincide
from ...vision.plane import CARD_HEIGHT, distances
from .groups import NEIGHBOURS, SCATTERED
from .layout import ACE_GOES_HOME, BY_ITSELF, IN_ITS_PLACE, SAME_SPOT, Role, TableLayout, company_odds
from .lone_cards import column_odds
from .piles import lie_sideways, piles_of

# Log odds.
UNSEEN = -4.0  # that a card on the table is not seen
MISREAD_CORNER = -2.0  # that a lone corner, placed where another card is, belongs to that card
SIDEWAYS = -3.0  # that a card lies sideways, unless it is on a foundation or all lone cards do
FIFTH_CELL = -4.0  # that a card lies in a free cell while four others do
HELD_BACK = -2.4  # that a lone card which could go home has not been sent there
BOX = 2.6  # that a stray is the A♠, which most boxes show, against its being any other card
EDGES = -3.0  # that one card by itself shows the edges of a stack
CONSIDERED = 2.0  # by which a division may be less likely than the best account, and still be a rival
ASKEW = np.radians(12)  # the usual turn of a card in play, at most; what lies further round was tossed aside
FORCED = 2e-3  # probability; a name with less was only forced on a double or a stranger
COULD_BE = 0.01  # probability of a name, above which a card that peeks from a stack may have it
TINY = 1e-12  # keeps a logarithm finite


@dataclass(frozen=True)
class Division:
    homes: dict[int, Card]  # the top card of each foundation, by its detection
    loose: list[int]  # the detections outside the foundations
    log_odds: np.ndarray  # (loose, 52) of each name, from the reading alone
    as_stray: np.ndarray  # (loose,) of having none, likewise
    naming: Naming
    odds: float  # of all this, the places included
    home_odds: float  # the share of the foundations' places in that


def divisions(
    cards: Detections, known: TableLayout | None, stacks: np.ndarray, at_home: Mapping[int, bool]
) -> list[Division]:
    """Return the ways to divide the cards into foundations and the rest, the likeliest first.

    `stacks` are the (n, 2) piles that show several edges. `at_home` is what the player has said of some detections.
    """
    shows_edges = coincide(cards.centres, stacks)
    evidence = np.log(cards.probabilities * cards.confidence[:, None] + TINY)
    crowded = (distances(cards.centres, cards.centres) < SAME_PLACE).sum(1) > 1
    as_stray = np.log(
        1 - cards.confidence + np.exp(np.where(crowded & (cards.corner_counts.sum(1) == 1), MISREAD_CORNER, STRAY))
    )
    names = name_cards(evidence - UNSEEN, as_stray).cards
    is_forced = (names == NO_CARD) | (cards.probabilities[np.arange(len(cards)), names] < FORCED)
    names = np.where(is_forced, evidence.argmax(1), names)
    found = list(_divisions(cards, known, evidence, as_stray, names, shows_edges, at_home))
    # Knowing the foundations rules names out, and a card with a new name may be a foundation too.
    best, renamed = max(found, key=lambda division: division.odds), names.copy()
    renamed[best.loose] = np.where(best.naming.cards == NO_CARD, names[best.loose], best.naming.cards)
    if (renamed != names).any():
        found += _divisions(cards, known, evidence, as_stray, renamed, shows_edges, at_home)
    return sorted(found, key=lambda division: -division.odds)


def plain_names(cards: Detections) -> dict[Card, int]:
    """Return the detection of each card in view, in their order, without regard to what the piles are."""
    names = name_cards(np.log(cards.probabilities + TINY), np.where(cards.confidence.round(), UNSEEN, 0)).cards
    return {DECK[card]: i for i, card in enumerate(names.tolist()) if card != NO_CARD}


def _role_odds(
    cards: Detections, stacks: dict[int, list[int]], heads: np.ndarray, names: np.ndarray, known: TableLayout | None
) -> Iterator[list[float]]:
    """Yield for each stack the log odds of each role. `heads` are the (n, 2) first cards of the spreads."""
    layout, firsts = known or TableLayout(), cards.centres[[pile[0] for pile in stacks.values()]]
    leans = column_odds(heads, firsts) if len(heads) and not known else None
    for number, top in enumerate(stacks):
        neighbours = cards.centres[[other for other in stacks if other != top]]
        column, cell, home = (
            layout.odds(
                role, (DECK[names[top]],), firsts[number] if role == Role.COLUMN else cards.centres[top], neighbours
            )
            for role in Role
        )
        if leans is not None:
            column = min(cell + leans[number], IN_ITS_PLACE)
            cell, home = column - leans[number], column - leans[number] + home - cell
        yield [column, cell, home]


def _divisions(
    cards: Detections,
    known: TableLayout | None,
    evidence: np.ndarray,
    as_stray: np.ndarray,
    names: np.ndarray,
    shows_edges: np.ndarray,
    at_home: Mapping[int, bool],
) -> Iterator[Division]:
    real = np.flatnonzero(cards.confidence.round())
    piles = [real[pile].tolist() for pile in piles_of(cards.centres[real], cards.angles[real])]
    tops = [_top_of_stack(cards, pile, names) for pile in piles]
    stacks = {top: pile for top, pile in zip(tops, piles, strict=True) if top is not None}
    spreads = [pile for top, pile in zip(tops, piles, strict=True) if top is None]
    heads = cards.centres[[pile[0] for pile in spreads]]
    roles = _role_odds(cards, stacks, heads, names, known)
    as_home, otherwise, tossed = {}, np.zeros(len(cards)), np.zeros(len(cards))
    needs_a_cell = np.isin(range(len(cards)), list(stacks)) & (len(heads) > 0)
    needs_a_cell &= abs(cards.centres[:, 1, None] - heads[:, 1]).min(1, initial=np.inf) > CARD_HEIGHT
    for (top, pile), (column, cell, home) in zip(stacks.items(), roles, strict=True):
        as_home[top] = home
        is_spread = np.ptp(cards.centres[pile, 1]) > SAME_PLACE
        otherwise[top] = max(column, STRAY) if is_spread else max(column, cell) + (MISREAD_CORNER if pile[1:] else 0)
        others = cards.centres[[other for other in stacks if other != top]]
        tossed[top] = _tossed_odds(cards.centres[top], cards.angles[top], others) if len(pile) == 1 else 0
        if len(pile) == 1 and DECK[names[top]].rank == 1:  # Its odds of being at home have that much added too.
            tossed[top] += ACE_GOES_HOME + BOX * (DECK[names[top]] == Card.parse("AS"))
        if len(pile) == 1 and cards.corner_counts[top].sum() == 1 and cards.corner_counts.all(1).any():
            tossed[top] -= MISREAD_CORNER  # A card that lies by itself shows both ends, and a box's picture often not.
        as_home[top] -= max(0, STRAY + tossed[top])  # Of two doubles, the likelier stray is the less likely foundation.
    is_sideways = lie_sideways(cards.angles)
    otherwise[list(stacks)] += SIDEWAYS * (is_sideways[list(stacks)] & ~is_sideways[list(stacks)].all())
    in_columns = [i for pile in spreads for i in pile if cards.corner_counts[i].sum() > 1]
    shows_edges = shows_edges & (names >= 4) & np.isin(range(len(cards)), list(stacks))
    tossed += EDGES * shows_edges
    tossed[in_columns] = BY_ITSELF  # a stray seldom gets in there, and two corners are seldom misread alike
    in_spreads = {names[i] for pile in spreads for i in pile}
    # A pile is no foundation if most of the cards that should be under it lie in the columns.
    able = [
        top for top in stacks if len(in_spreads.intersection(_under(names[top]))) <= min(2, (names[top] // 4 + 1) / 2)
    ]
    able = sorted((top for top in able if at_home.get(top, True)), key=lambda top: tossed[top] - as_home[top])[:12]
    wanted = {top for top in able if at_home.get(top)}
    wanted = {top for top in wanted if top == max(each for each in wanted if names[each] % 4 == names[top] % 4)}
    otherwise += EDGES * shows_edges
    # A card that is needed is named wherever it lies, so a place counts against a name only so far.
    leeway = np.maximum(otherwise, UNSEEN / 2)[:, None]
    unnamed = (as_stray + tossed).clip(max=0)
    at_most = np.maximum((evidence + leeway).max(1) - UNSEEN, unnamed)
    members = {top: coincide(cards.centres, cards.centres[stacks[top]]) for top in able}
    best = -np.inf
    for chosen in (some for size in reversed(range(5)) for some in combinations(able, size) if wanted <= set(some)):
        homes = {top: DECK[names[top]] for top in chosen}
        loose = np.flatnonzero(sum((members[top] for top in chosen), np.zeros(len(cards))) == 0)
        home_odds = sum(as_home[top] for top in homes)
        sideways = is_sideways[list(chosen)].sum()
        odds = home_odds + STRAY * min(sideways, len(chosen) - sideways)  # One across the others is as rare as a stray.
        odds += UNSEEN * (52 - sum(card.rank for card in homes.values()))
        if (
            len({card.suit for card in homes.values()}) < len(homes)
            or odds + at_most[loose].sum() < best - CONSIDERED + SCATTERED
        ):
            continue
        log_odds = evidence[loose] - UNSEEN
        for card in homes.values():
            log_odds[:, card.suit : card + 1 : 4] = FORBIDDEN
        naming = name_cards(log_odds + leeway[loose], unnamed[loose])
        odds += naming.log_odds + (otherwise - leeway[:, 0])[loose][naming.cards != NO_CARD].sum()
        odds += FIFTH_CELL * (needs_a_cell[loose][naming.cards != NO_CARD].sum() > 4)
        odds += (
            HELD_BACK * np.isin(naming.cards[np.isin(loose, list(stacks))], [top + 4 for top in homes.values()]).sum()
        )
        best = max(best, odds)
        yield Division(homes, loose.tolist(), log_odds, as_stray[loose], naming, odds, home_odds)


def _tossed_odds(at: np.ndarray, angle: float, others: np.ndarray) -> float:
    """Return the log odds that a lone card is a stray, as it lies askew or out of line with the (n, 2) others."""
    turn = abs(angle) % (np.pi / 2)
    is_by_itself = len(others) > 1 and company_odds(at[None], others)[0] <= BY_ITSELF
    steps = (others - at)[(abs(others - at) < (NEIGHBOURS, SAME_SPOT)).all(1), 0]
    is_between = (steps < 0).any() and (steps > 0).any()  # Nobody puts the box down between two places.
    return min((min(turn, np.pi / 2 - turn) / ASKEW) ** 2 - BY_ITSELF * is_by_itself, -STRAY) + BY_ITSELF * is_between


def _under(card: int) -> range:
    return range(card % 4, card, 4)


def _top_of_stack(cards: Detections, pile: list[int], names: np.ndarray) -> int | None:
    """Return the top card of a pile that could be a foundation, squared or fanned, and None for any other."""
    top = max(pile, key=lambda i: (cards.corner_counts[i].sum(), names[i]))
    squared = np.linalg.norm(cards.centres[pile] - cards.centres[top], axis=1) < SAME_PLACE
    lower = cards.probabilities[pile][:, [*_under(names[top]), names[top]]].sum(1) > COULD_BE
    return top if (squared | lower).all() else None
