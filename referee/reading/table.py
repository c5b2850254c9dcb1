"""Reading detections as a FreeCell position, or saying why the picture does not settle one. It never guesses."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field, replace

import numpy as np

from ...engine.cards import DECK, Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...vision.detections import Detections
from ...vision.identity import margins, name_cards
from ...vision.plane import Plane
from .accounts import Account, accounts
from .diagnosis import PLAINLY_READ, NamedCards, card_problems, layout_problem, order_problems
from .doubts import Answers, Doubt, doubt_about, doubt_between_doubles
from .layout import BY_ITSELF, Role, TableLayout, company_odds
from .problems import Cause, Problem
from .stand_ins import DEALT, gap_in, joker_problem, jokers_in_columns, with_a_stand_in

SETTLED = 4.0  # log odds by which each name must beat the next best naming: 55 to 1
NOWHERE = np.zeros((0, 2))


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
    doubt: Doubt | None = None  # about a pile's role, if that is all that stands in the way
    stand_in: Problem | None = None  # It tells of a card with no name that is taken for the one that the deck lacks.

    def from_the_other_end(self) -> Reading:
        """Return the reading for a player who spreads the columns away, and so sits where their heads are."""
        position = self.position and replace(
            self.position, columns=self.position.columns[::-1], cells=self.position.cells[::-1]
        )
        return replace(self, position=position, layout=replace(self.layout, is_reversed=not self.layout.is_reversed))


def read_table(
    cards: Detections,
    rules: Rules = STANDARD,
    strict: bool = True,
    finished: Collection[int] = (),
    known: TableLayout | None = None,
    stacks: np.ndarray = NOWHERE,
    answers: Answers | None = None,
) -> Reading:
    """Return the position that the cards make, or the problems that stand in its way.

    Unless `strict`, a close call of a name will do, since play can correct it. `finished` are the suits known to be all
    home, and `stacks` the (n, 2) centres of the piles that show the edges of several cards.
    """

    def read(cards: Detections) -> tuple[Reading, Account | None]:
        cards = replace(cards, confidence=np.where(cards.is_joker, 0, cards.confidence))
        if not cards.confidence.round().any():
            return Reading(None, [Problem(Cause.NO_CARDS)]), None
        found = accounts(cards, strict, finished, known, stacks, answers or {})
        # Roles that make no position, such as five free cells, are not the ones that the player means.
        possible = (each for each in found if each.missing or _laid_out(each, rules, known))
        first = next(possible, found[0])
        best = first if first.division is found[0].division else found[0]
        reading = _reading(cards, best, rules, strict, known)
        if reading.position and not known and (doubt := doubt_about(cards, best, possible, stacks, answers or {})):
            reading = replace(reading, position=None, problems=[doubt.problem], doubt=doubt)
        elif reading.position and not (known or strict) and (problem := doubt_between_doubles(cards, best, found)):
            reading = replace(reading, position=None, problems=[problem])
        return reading, best

    reading, account = read(cards)
    if not account:
        return reading
    jokers = jokers_in_columns(cards, [i for i, card in account.named.items() if card not in account.in_cells])
    # The missing name must be no rival for any other card, since the deck's being whole no longer checks those.
    if len(reading.missing) == 1 and reading.margin >= SETTLED:
        lost = reading.missing[0]
        if (whole := with_a_stand_in(cards, account.piles, jokers, lost)) and (second := read(whole)[0]).position:
            return _telling_of_the_stand_in(second, lost, len(cards))
    problem = joker_problem(cards, jokers, reading.missing)
    if problem := problem or (_stray_for_an_unread_card(cards, account) if reading.position else None):
        return replace(reading, position=None, problems=[problem, *reading.problems], doubt=None)
    return reading


def _stray_for_an_unread_card(cards: Detections, account: Account) -> Problem | None:
    """Return the problem of a gap in a column, if the deck is whole only with a card that lies away from the places."""
    cells, homes = account.places(Role.CELL), account.places(Role.HOME)
    for pile in account.placed if len(cells) + len(homes) > 2 else ():
        is_by_itself = pile.role == Role.CELL and company_odds(pile.at[None], np.vstack([cells, homes]))[0] <= BY_ITSELF
        if is_by_itself and len(gap := gap_in(cards, account.piles)):
            return Problem(Cause.GAP, pile.cards, tuple(gap[0].tolist()))
    return None


def _telling_of_the_stand_in(reading: Reading, card: Card, detections: int) -> Reading:
    """Return the reading with that card as its stand-in. Beyond so many detections, one was only inferred."""
    assert reading.position
    place = reading.position.place_of(card)
    if reading.seen.get(card) != detections:
        return replace(reading, stand_in=Problem(Cause.STAND_IN, (card,), place=place))
    seen = {other: i for other, i in reading.seen.items() if other != card}
    return replace(reading, seen=seen, stand_in=Problem(Cause.UNREAD, (card,), place=place), margin=SETTLED / 2)


def _laid_out(account: Account, rules: Rules, known: TableLayout | None) -> tuple[Position, TableLayout] | None:
    if not (found := (known or TableLayout()).with_piles(account.placed)):
        return None
    homes = [DECK[suit : rank * 4 : 4] for suit, rank in enumerate(account.foundations)]
    position = PhysicalBoard((*found[0].piles[:12], *homes)).position(rules)
    return (position, found[1]) if position else None


def _reading(cards: Detections, account: Account, rules: Rules, strict: bool, known: TableLayout | None) -> Reading:
    division, named, unnamed, missing = account.division, account.named, account.unnamed, account.missing
    strays = [i for i in unnamed if i in account.apart and cards.confidence[i].round()]
    rivals = np.isin(division.loose, strays, invert=True)
    log_odds, as_stray = division.log_odds[rivals], division.as_stray[rivals]
    leads = margins(log_odds, as_stray, name_cards(log_odds, as_stray), SETTLED)
    leads_by = {i: float(lead) for i, lead in zip(np.array(division.loose)[rivals], leads, strict=True) if i in named}
    unsure = [int(i) for i, lead in leads_by.items() if lead < (SETTLED if strict else SETTLED / 2)]

    board, layout = (known or TableLayout()).with_piles(account.placed) or (None, TableLayout())
    named_cards = NamedCards(cards, named, account.piles, division.homes, board)
    problems = card_problems(named_cards, missing, [i for i in unnamed if missing or i not in strays], unsure)
    problems = problems or order_problems(named_cards)
    if not problems:
        lone = {i: card for i, card in (named | division.homes).items() if i in account.apart}
        suspects = _may_be_strays(cards, lone, [i for i in unnamed if i not in account.apart], strict)
        problems = [named_cards.problem(Cause.UNSURE, i, lone[i]) for i in suspects]
    laid_out = None if problems else _laid_out(account, rules, known)
    # With no spread, a card that is left over shows that these few are no game, as when a deck is being sorted.
    if (not problems and not named) or (not missing and strays and all(len(pile) < 2 for pile in account.piles)):
        problems = [Problem(Cause.NOTHING_TO_PLAY)]
    elif not problems and not laid_out:
        problems = [layout_problem(account.placed, rules)]
    return Reading(
        laid_out[0] if laid_out and not problems else None,
        problems,
        {card: i for i, card in (named | division.homes).items()},
        [] if missing else strays,
        layout,
        min(leads_by.values(), default=np.inf),
        division.home_odds,
        missing,
    )


def _may_be_strays(cards: Detections, lone: dict[int, Card], unnamed: list[int], strict: bool) -> list[int]:
    """Return the lone cards that read as another rank than they were given, or are also glimpsed in some pile."""
    ranks = cards.probabilities.reshape(-1, 13, 4).sum(2)
    glimpsed = (cards.probabilities * cards.confidence[:, None])[unnamed].max(0, initial=0)
    if not strict:
        return [i for i, card in lone.items() if glimpsed[card] > 1 / 2]
    return [
        i for i, card in lone.items() if ranks[i, card.rank - 1] < 1 - PLAINLY_READ or glimpsed[card] > 1 - PLAINLY_READ
    ]


def from_the_players_side(reading: Reading, plane: Plane | None) -> Reading:
    """Return the reading with its columns counted as the player would.

    Buried cards are taken to lie furthest from the player. But if that puts the player at the top of the picture, and
    a fresh deal's long columns on their right, then the columns are spread away from them.
    """
    lengths = [len(column) for column in reading.position.columns] if reading.position else []
    if lengths != DEALT[::-1] or not plane:
        return reading
    far, near = plane.to_pixels(np.array([(0, -1), (0, 1)]))
    return reading.from_the_other_end() if far[1] - near[1] > abs(far[0] - near[0]) else reading
