"""Reading detections as a FreeCell position, or saying why the picture does not settle one. It never guesses."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...vision.detections import Detections
from ...vision.identity import NO_CARD, margins, name_cards
from .diagnosis import PLAINLY_READ, TWIN, NamedCards, card_problems, layout_problem
from .foundations import FORCED, PLACED, Division, divisions
from .layout import MOST_READINGS, Choice, PlacedPile, Role, TableLayout, likeliest
from .lone_cards import ways_to_lie
from .piles import piles_of
from .problems import Cause, Problem

SETTLED = 4.0  # log odds by which each name must beat the next best naming: 55 to 1


@dataclass(frozen=True)
class Reading:
    position: Position | None
    problems: list[Problem]  # the first is the most useful
    seen: dict[Card, int] = field(default_factory=dict)  # the detection of each card that was named
    strays: list[int] = field(default_factory=list)  # detections of cards that lie apart, and are not in the game
    layout: TableLayout = field(default_factory=TableLayout)
    margin: float = 0.0  # log odds by which the least sure name beats the next best naming
    home_odds: float = 0.0  # log odds that foundations lie where these do
    missing: list[Card] = field(default_factory=list)  # neither seen nor under a foundation's top card


def read_table(
    cards: Detections,
    rules: Rules = STANDARD,
    strict: bool = True,
    finished: Collection[int] = (),
    known: TableLayout | None = None,
) -> Reading:
    """Return the position that the cards make, or the problems that stand in its way.

    Unless `strict`, a close call will do, since play can correct it. `finished` are the suits known to be all home.
    """
    if not cards.confidence.round().any():
        return Reading(None, [Problem(Cause.NO_CARDS)])
    best, *others = divisions(cards, known)
    reading = _reading(cards, best, rules, strict, finished, known)
    for rival in others if strict and reading.position else ():
        if rival.odds < best.odds - PLACED:
            break
        if rival.homes != best.homes and _reading(cards, rival, rules, False, finished, known).position:
            i, card = min(best.homes.items() ^ rival.homes.items())
            problem = Problem(Cause.UNCLEAR_PLACE, (card,), tuple(cards.centres[i].tolist()))
            return replace(reading, position=None, problems=[problem])
    return reading


def _reading(
    cards: Detections,
    division: Division,
    rules: Rules,
    strict: bool,
    finished: Collection[int],
    known: TableLayout | None,
) -> Reading:
    in_play = np.array([*division.loose, *division.homes], int)
    apart = {in_play[pile[0]] for pile in piles_of(cards.centres[in_play], cards.angles[in_play]) if len(pile) == 1}
    named = {}
    for i, card in zip(division.loose, division.naming.cards, strict=True):
        # In a column, a second 3♦ is more often a misread 3♥ than a card of another deck.
        is_a_twin = not strict and i not in apart and cards.probabilities[i].argmax() == card ^ 3
        if card != NO_CARD and cards.probabilities[i, card] > FORCED * (TWIN if is_a_twin else 1):
            named[i] = DECK[card]
    unnamed = [i for i in division.loose if i not in named]
    strays = [i for i in unnamed if i in apart and cards.confidence[i].round()]
    foundations = _foundations(division.homes.values(), named.values(), finished)
    missing = [card for card in DECK if card.rank > foundations[card.suit] and card not in named.values()]

    rivals = np.isin(division.loose, strays, invert=True)
    log_odds, as_stray = division.log_odds[rivals], division.as_stray[rivals]
    leads = margins(log_odds, as_stray, name_cards(log_odds, as_stray), SETTLED)
    leads_by = {i: float(lead) for i, lead in zip(np.array(division.loose)[rivals], leads, strict=True) if i in named}
    unsure = [int(i) for i, lead in leads_by.items() if lead < (SETTLED if strict else SETTLED / 2)]

    kept = np.array(list(named), int)
    piles = [kept[pile].tolist() for pile in piles_of(cards.centres[kept], cards.angles[kept])]
    homes = [
        PlacedPile(Role.HOME, DECK[card.suit : card + 1 : 4], cards.centres[i]) for i, card in division.homes.items()
    ]
    ways = _roles(cards, piles, named, division, known)
    boards = [(found, odds) for placed, odds in ways if (found := (known or TableLayout()).with_piles(placed + homes))]
    boards = [(found, odds) for found, odds in boards if _position(found[0], foundations, rules) or missing]
    layout = boards[0][0][1] if boards else TableLayout()
    named_cards = NamedCards(cards, named, piles, division.homes, boards[0][0][0] if boards else None)
    problems = card_problems(named_cards, missing, [i for i in unnamed if missing or i not in strays], unsure)
    if strict and not problems:
        lone = {i: card for i, card in (named | division.homes).items() if i in apart}
        suspects = _may_be_strays(cards, lone, [i for i in unnamed if i not in apart])
        problems = [named_cards.problem(Cause.UNSURE, i, lone[i]) for i in suspects]
    if not problems and not boards:
        problems = [layout_problem(ways[0][0], rules)]
    for (board, _), odds in boards[1:2] if strict and not problems else ():
        if odds > boards[0][1] - PLACED:
            first = boards[0][0][0]
            card = next(card for card in named.values() if board.supports[card] != first.supports[card])
            problems = [Problem(Cause.UNCLEAR_PLACE, (card,), tuple(layout.places[first.pile_of[card]].tolist()))]
    return Reading(
        None if problems else _position(boards[0][0][0], foundations, rules),
        problems,
        {card: i for i, card in (named | division.homes).items()},
        [] if missing else strays,
        layout,
        min(leads_by.values(), default=np.inf),
        division.home_odds,
        missing,
    )


def _may_be_strays(cards: Detections, lone: dict[int, Card], unnamed: list[int]) -> list[int]:
    """Return the lone cards that read as another rank than they were given, or are also glimpsed in some pile."""
    ranks = cards.probabilities.reshape(-1, 13, 4).sum(2)
    glimpsed = (cards.probabilities * cards.confidence[:, None])[unnamed].max(0, initial=0)
    return [
        i for i, card in lone.items() if ranks[i, card.rank - 1] < 1 - PLAINLY_READ or glimpsed[card] > 1 - PLAINLY_READ
    ]


def _foundations(tops: Collection[Card], loose: Collection[Card], finished: Collection[int]) -> list[int]:
    """Return each suit's rank at home.

    A finished suit may lie face down. One is taken on trust, but no more, or a lone king would make a won game.
    """
    absent = set(range(4)) - {card.suit for card in (*tops, *loose)}
    face_down = absent if len(absent) < 4 and len(absent - set(finished)) <= 1 else ()
    ranks = {card.suit: card.rank for card in tops}
    return [13 if suit in face_down else ranks.get(suit, 0) for suit in range(4)]


def _roles(
    cards: Detections, piles: list[list[int]], named: dict[int, Card], division: Division, known: TableLayout | None
) -> list[tuple[list[PlacedPile], float]]:
    """Return the likely roles of the piles that are no foundations, with their log odds against the best.

    A spread is a column, and a lone card may be in a column or a free cell.
    """

    def placed(pile: list[int], role: Role) -> PlacedPile:
        return PlacedPile(role, tuple(named[i] for i in pile), cards.centres[pile[0]])

    spreads = [placed(pile, Role.COLUMN) for pile in piles if len(pile) > 1]
    lone = [pile[0] for pile in piles if len(pile) == 1]
    if spreads and not known:
        heads = np.array([spread.at for spread in spreads])
        ways = ways_to_lie(heads, cards.centres[lone], cards.centres[list(division.homes)])[:MOST_READINGS]
        return [
            (spreads + [placed([i], role) for i, role in zip(lone, roles, strict=True)], odds) for roles, odds in ways
        ]
    layout = known or TableLayout(homes={card.suit: cards.centres[i] for i, card in division.homes.items()})
    choices: list[list[Choice]] = [[(spread, 0)] for spread in spreads]
    for i in lone:
        neighbours = cards.centres[[other for other in (*division.homes, *lone) if other != i]]
        options = (placed([i], role) for role in (Role.COLUMN, Role.CELL))
        choices.append([(option, layout.odds(*option, neighbours)) for option in options])
    return list(likeliest(choices))


def _position(board: PhysicalBoard, foundations: list[int], rules: Rules) -> Position | None:
    homes = [DECK[suit : rank * 4 : 4] for suit, rank in enumerate(foundations)]
    board = PhysicalBoard((*board.piles[:12], *homes))
    return board.position(rules) if len(board.pile_of) == 52 else None
