"""Detections → a FreeCell position, or the reasons why the picture does not settle one. It never guesses."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..engine.cards import DECK, Card
from ..engine.position import Position
from ..engine.rules import STANDARD, Rules
from ..vision.detections import Detections
from ..vision.identity import FORBIDDEN, NO_CARD, Naming, margins, name_cards
from ..vision.plane import distances
from .layout import Layout, all_column_places, arrange, letter_cells, likely_lines, number_columns
from .problems import Problem, find_problems

# All in log odds.
UNSEEN = -4.0  # that a card on the table is not seen
STRAY = -7.0  # that what is surely a card is none of the deck's: a joker, a double
MISREAD_CORNER = -2.0  # that a lone corner, placed where another card is, belongs to that card
MIXED_ROW = -2.5  # for a free cell among the foundations, or the reverse
FORCED = 2e-3  # a name with less chance than this was only forced on a double or a stranger
SETTLED = 4.0  # a naming must beat the next best by this much
SAME_PLACE = 0.16  # card widths; cards that both show their corners lie further apart


@dataclass(frozen=True)
class Reading:
    position: Position | None
    problems: list[Problem]
    seen: dict[Card, int]  # the detection of each card that was named
    odds: float = 0.0  # by which the least sure name beats the next best naming
    turned: bool = False  # the player sits on the other side; all coordinates are those that were given
    line: float = 0.0  # the level of the columns' first cards


@dataclass(frozen=True)
class _Attempt:
    detections: Detections
    turned: bool
    line: float
    layout: Layout
    homes: dict[int, Card]  # the top card of each top-row pile that is a foundation
    loose: list[int]  # detections outside the foundations
    log_odds: np.ndarray
    naming: Naming
    odds: float


def read_table(
    detections: Detections, rules: Rules = STANDARD, settled: float = SETTLED, finished: Collection[int] = ()
) -> Reading:
    """`finished` are suits known to be all home."""
    if not (detections.confidence > 0.5).any():
        return Reading(None, [Problem("I can't see any cards. Show the whole table, in good light.")], {})
    as_stray = _as_stray(detections)
    best = _best_attempt(detections, as_stray)
    detections, loose = best.detections, best.loose
    pairs = zip(loose, best.naming.cards, strict=True)
    named = {i: DECK[card] for i, card in pairs if card != NO_CARD and detections.probabilities[i, card] > FORCED}
    foundations = [0] * 4
    for card in best.homes.values():
        foundations[card.suit] = card.rank
    # A finished foundation may lie face down. One suit is taken on trust; more, and a lone king would be a won game.
    absent = {suit for suit in range(4) if not foundations[suit]} - {card.suit for card in named.values()}
    if len(absent) < 4 and len(absent - set(finished)) <= 1:
        foundations = [13 if suit in absent else rank for suit, rank in enumerate(foundations)]
    missing = [card for card in DECK if card.rank > foundations[card.suit] and card not in named.values()]
    margin = margins(best.log_odds, as_stray[loose], best.naming, max(settled, SETTLED))
    kept = np.array(sorted(named), int)
    again = arrange(detections.centres[kept], best.line)
    cells, columns = ([kept[pile].tolist() for pile in piles] for piles in (again.top, again.columns))
    strays = [i for i in loose if i not in named]
    odds = {i: float(lead) for i, lead in zip(loose, margin, strict=True) if i in named}
    unsure = [i for i in odds if odds[i] < settled]
    problems = find_problems(detections, Layout(cells, columns), named, missing, strays, unsure, best.homes, rules)
    tops = {_top_of(detections, best.layout.top[pile], card): card for pile, card in best.homes.items()}
    position = None
    if not problems:
        xs = detections.centres[:, 0]
        position = _position(xs, Layout(cells, columns), named, xs[list(tops)], tuple(foundations), rules)
    if best.turned:
        problems = [problem.turned() for problem in problems]
    seen = {card: i for i, card in (named | tops).items()}
    return Reading(position, problems, seen, min(odds.values(), default=np.inf), best.turned, best.line)


def _best_attempt(detections: Detections, as_stray: np.ndarray) -> _Attempt:
    evidence = np.log(detections.probabilities * detections.confidence[:, None] + 1e-12)
    first = name_cards(evidence - UNSEEN, as_stray).cards
    first = np.where(first == NO_CARD, evidence.argmax(1), first)
    best = _best_division(detections, evidence, as_stray, first)
    # Knowing the foundations rules names out, and a top-row card with a new name may be a foundation too.
    second = first.copy()
    second[best.loose] = np.where(best.naming.cards == NO_CARD, first[best.loose], best.naming.cards)
    if any(first[i] != second[i] for pile in best.layout.top for i in pile):
        best = _best_division(detections, evidence, as_stray, second, best)
    return best


def _best_division(
    given: Detections, evidence: np.ndarray, as_stray: np.ndarray, first: np.ndarray, best: _Attempt | None = None
) -> _Attempt:
    """Of the cards into columns, free cells and foundations, given a first name for each."""
    real = given.confidence > 0.5
    at_most = np.maximum(evidence.max(1) - UNSEEN, as_stray)
    lean = int((given.ends[real] @ (1, -1)).sum())
    for turned in (False, True) if abs(lean) < 5 else (lean < 0,):
        detections = given.turned() if turned else given
        for line in likely_lines(detections.centres[real]):
            layout = arrange(detections.centres, line)
            shape = _shape_odds(detections, layout) + np.sign(lean) * (-1 if turned else 1) - 0.1 * turned
            for homes, odds in _foundation_choices(detections, layout, first):
                at_home = {i for pile in homes for i in layout.top[pile]}
                loose = [i for i in range(len(detections)) if i not in at_home]
                odds += shape + UNSEEN * (52 - sum(card.rank for card in homes.values()))
                if best and odds + at_most[loose].sum() <= best.odds:
                    continue
                log_odds = evidence[loose] - UNSEEN
                for card in homes.values():
                    log_odds[:, card.suit : card + 1 : 4] = FORBIDDEN
                naming = name_cards(log_odds, as_stray[loose])
                if not best or odds + naming.log_odds > best.odds:
                    best = _Attempt(
                        detections, turned, line, layout, homes, loose, log_odds, naming, odds + naming.log_odds
                    )
    assert best
    return best


def _as_stray(detections: Detections) -> np.ndarray:
    crowded = (distances(detections.centres, detections.centres) < SAME_PLACE).sum(1) > 1
    lone = detections.ends.sum(1) == 1
    return np.log(1 - detections.confidence + np.exp(np.where(crowded & lone, MISREAD_CORNER, STRAY)))


def _shape_odds(detections: Detections, layout: Layout) -> float:
    """Columns have no holes, and top-row piles are not spread."""
    top, columns = (
        [pile for pile in piles if detections.confidence[pile].max() > 0.5] for piles in vars(layout).values()
    )
    ys = detections.centres[:, 1]
    holes = sum(int((np.diff(ys[pile]) > 1.25).sum()) for pile in columns)
    spread = sum(int((ys[pile] > ys[pile[0]] + 0.4).sum()) for pile in top)
    return -6.0 * (holes + spread + max(0, len(top) - 8) + max(0, len(columns) - 8))


def _foundation_choices(
    detections: Detections, layout: Layout, first: np.ndarray
) -> Iterator[tuple[dict[int, Card], float]]:
    tops = {}
    for number, pile in enumerate(layout.top):
        if sure := [i for i in pile if detections.confidence[i] > 0.5]:
            tops[number] = DECK[first[max(sure, key=lambda i: (detections.ends[i].sum(), first[i]))]]
    below = {first[i] for pile in layout.columns for i in pile if detections.confidence[i] > 0.5}
    # A pile is no foundation if most of the cards that should be under it lie in the columns.
    able = [n for n, card in tops.items() if len(below & set(range(card.suit, card, 4))) <= min(2, card.rank / 2)]
    xs = {number: detections.centres[layout.top[number][0], 0] for number in tops}
    middle = np.mean(np.percentile([detections.centres[pile[0], 0] for pile in layout.top + layout.columns], [0, 100]))
    for size in range(5):
        for homes in combinations(able[:8], size):
            if len({tops[number].suit for number in homes}) == size:
                cells = [number for number in tops if number not in homes]
                odds = 0.7 * size + 2 * UNSEEN * max(0, len(cells) - 4)
                odds += MIXED_ROW * min(
                    sum(side * (xs[cell] - xs[home]) > 0 for cell in cells for home in homes)
                    + 0.5
                    * sum(
                        (side * (xs[n] - middle) < -0.3) if n in homes else (side * (xs[n] - middle) > 0.3)
                        for n in tops
                    )
                    for side in (1, -1)
                )
                yield {number: tops[number] for number in homes}, odds


def _top_of(detections: Detections, pile: list[int], card: Card) -> int:
    return max(pile, key=lambda i: detections.probabilities[i, card] * detections.confidence[i])


def _position(
    xs: np.ndarray,
    layout: Layout,
    named: dict[int, Card],
    home_xs: np.ndarray,
    foundations: tuple[int, ...],
    rules: Rules,
) -> Position:
    cell_xs, column_xs = (xs[[pile[0] for pile in piles]] for piles in (layout.top, layout.columns))
    numbers = number_columns(column_xs, np.concatenate([cell_xs, home_xs]))
    columns: list[tuple[Card, ...]] = [()] * 8
    for number, pile in zip(numbers, layout.columns, strict=True):
        columns[number] = tuple(named[i] for i in pile)
    cells: list[Card | None] = [None] * 4
    places = all_column_places(numbers, column_xs) if numbers else cell_xs.min(initial=0) + np.arange(8.0)
    for number, pile in zip(letter_cells(cell_xs, places), layout.top, strict=True):
        cells[number] = named[pile[0]]
    return Position(tuple(columns), tuple(cells), foundations, rules)
