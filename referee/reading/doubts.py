"""Whether a picture settles what each pile is. If it does not, this finds the one question that would.

Cards are seen, and most roles follow from them. The rest go by where a pile lies, which is only a matter of odds.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile

import numpy as np

from ...engine.cards import DECK, Card
from ...vision.detections import Detections
from ...vision.observation import coincide
from ...vision.plane import distances
from .accounts import Account
from .groups import NEIGHBOURS, grouping_odds, is_one_group
from .layout import Role
from .problems import Cause, Problem

PLACED = 2.0  # By these log odds the piles' roles must beat all others that make another table.
# Whether a lone card is a column goes by the row that the spreads make. This is the same for none, one and more.
IN_THE_ROW = (4.5, 4.5, 2.0)

Answers = Mapping[tuple[int, Role], bool]  # The player has said whether each of these detections has that role.


@dataclass(frozen=True)
class Doubt:
    """It is not settled whether this card, which is that detection, has that role."""

    card: Card
    detection: int
    role: Role
    problem: Problem  # This asks for something that the player can do to settle it.


def doubt_about(
    cards: Detections, best: Account, rivals: Iterable[Account], stacks: np.ndarray, answers: Answers
) -> Doubt | None:
    """Return what keeps the best account from being taken. `stacks` are the (n, 2) piles that show several edges."""
    in_the_row = IN_THE_ROW[min(sum(len(pile) > 1 for pile in best.piles), len(IN_THE_ROW) - 1)]
    for rival in takewhile(lambda rival: best.odds - rival.odds < max(IN_THE_ROW), rivals):
        if best.odds - rival.odds > (in_the_row if rival.division.homes == best.division.homes else PLACED):
            continue
        # Any card might be a stray whose double is hidden. That is a rival only if it explains one that is left over.
        if (not rival.missing or set(best.unnamed) & set(rival.named)) and (doubt := _difference(cards, best, rival)):
            return doubt
    for i, card in sorted(best.division.homes.items(), key=lambda home: -home[1]):
        shows_more = coincide(cards.centres[[i]], stacks)[0] or (i, Role.HOME) in answers
        if card.rank > 1 and not shows_more and _is_among_cells(cards, best, i):
            problem = Problem(Cause.NOTHING_UNDER, (DECK[card - 4], card), tuple(cards.centres[i].tolist()))
            return Doubt(card, i, Role.HOME, problem)
    return None


def doubt_between_doubles(cards: Detections, best: Account, rivals: Iterable[Account]) -> Problem | None:
    """Return the problem of two like cards, of which either may be the foundation. That matters only in play."""
    for rival in takewhile(lambda rival: best.odds - rival.odds < PLACED / 2, rivals):
        for i, card in rival.division.homes.items():
            if i in best.unnamed and i in best.apart and card in best.division.homes.values():
                return Problem(Cause.DOUBLE, (card,), tuple(cards.index_xy[i].tolist()))
    return None


def _difference(cards: Detections, one: Account, other: Account) -> Doubt | None:
    homes = one.division.homes, other.division.homes
    tops = {card: i for each in homes for i, card in each.items()}
    if disputed := set(homes[0].values()) ^ set(homes[1].values()):
        card = max(disputed)
        lower = [under for under in disputed if under == card - 4]
        at = tuple(cards.centres[tops[min([card, *lower])]].tolist())
        problem = Problem(Cause.LEFT_OVER if lower else Cause.UNCLEAR_PLACE, (*lower, card), at)
        return Doubt(card, tops[card], Role.HOME, problem)
    for i, card in one.named.items():
        if (card in one.in_cells) != (card in other.in_cells):
            return Doubt(card, i, Role.CELL, Problem(Cause.UNCLEAR_PLACE, (card,), tuple(cards.centres[i].tolist())))
    return None


def _is_among_cells(cards: Detections, account: Account, top: int) -> bool:
    """Return whether a foundation's top card lies by itself where one more free cell would.

    A two needs only its ace to be hidden. A higher card needs a whole foundation to be, so it must be the odd one out.
    """
    at = cards.centres[[top]]
    cells, homes = (account.places(role) for role in (Role.CELL, Role.HOME))
    is_alone = (distances(at, cards.centres[cards.confidence > 1 / 2]) < 1 / 2).sum() == 1
    has_a_neighbour = (distances(at, cells) < NEIGHBOURS).any() and (distances(at, homes) < NEIGHBOURS).sum() == 1
    # In the usual row, the free cells have one half and the foundations the other.
    heads = account.places(Role.COLUMN)[:, 0]
    middle = (heads.min() + heads.max()) / 2 if len(heads) else at[0, 0]
    is_in_its_half = is_one_group(homes) and ((cells[:, None, 0] - middle) * (homes[:, 0] - middle) < 0).all()
    could_be_a_cell = len(cells) < 4 and has_a_neighbour and is_one_group(np.vstack([cells, at]))
    if not is_alone or not could_be_a_cell or is_in_its_half:
        return False
    others = homes[distances(at, homes)[0] > 0]
    is_odd = len(cells) > 1 and len(others) > 0 and grouping_odds(np.vstack([cells, at]), others) == 0
    return account.division.homes[top].rank == 2 or (is_odd and grouping_odds(cells, homes) < 0)
