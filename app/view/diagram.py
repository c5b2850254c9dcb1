"""Positions and moves as a clean diagram and short lines."""

from collections.abc import Collection, Sequence
from statistics import fmean

from ...engine.cards import SIGNS, SUIT_NAMES, Card, counted
from ...engine.moves import CELLS, COLUMNS, HOME, Move, place_name
from ...engine.position import Position
from ...referee.reporting.report import Place
from .view import Diagram, Pile, Tone

LONGEST_RUN = 13


def diagram_of(
    position: Position,
    places: Sequence[Place] = (),
    move: Move | None = None,
    tone: Tone = "plain",
    lit: Sequence[str] = (),
) -> Diagram:
    """`places` give the order of the foundations. `move` is marked, whether it is yet to be made or done."""

    def pile(place: str) -> Pile:
        cards = tuple(map(str, position.pile(place)))
        return Pile(place, place, place_name(place), cards, place in lit or bool(move and move.target == place))

    def foundation(suit: int) -> Pile:
        rank = position.foundations[suit]
        cards = (str(Card.of(rank, suit)),) if rank else ()
        target = bool(move and move.target == HOME and move.cards[0].suit == suit)
        return Pile(HOME, SIGNS[suit], f"foundation of {SUIT_NAMES[suit]}", cards, target)

    # Under a house rule of fewer cells, any of the four letters may be in use.
    empty_cells = [place for place in CELLS if not position.pile(place)][: position.free_cells]
    return Diagram(
        cells=tuple(pile(place) for place in CELLS if position.pile(place) or place in empty_cells),
        foundations=tuple(map(foundation, _suit_order(places))),
        columns=tuple(map(pile, COLUMNS)),
        foundations_first=_middle(places, (HOME,)) < _middle(places, CELLS),
        moving=tuple(map(str, move.cards)) if move else (),
        tone=tone,
    )


def run_limit_of(position: Position) -> tuple[str, ...]:
    to_gap = position.run_limit(to_empty_column=True)
    if to_gap >= LONGEST_RUN:
        return ("Any run may move",)
    limit = f"Run limit: {counted(position.run_limit(), 'card')}"
    return (limit, f"{to_gap} to an empty column") if position.empty_columns else (limit,)


def in_short(move: Move) -> str:
    """Return a few signs for a list of moves, such as `7♥ +1 → column 5`."""
    more = f" +{len(move.cards) - 1}" if len(move.cards) > 1 else ""
    target = "home" if move.target == HOME else f"{'cell' if move.target in CELLS else 'column'} {move.target}"
    return f"{move.cards[0].name}{more} → {target}"


def _middle(places: Sequence[Place], names: Collection[str]) -> float:
    xs = [float(place.centre[0]) for place in places if place.name in names]
    return fmean(xs) if xs else 0.0


def _suit_order(places: Sequence[Place]) -> list[int]:
    """Return the suits from left to right, and from far to near among those that lie in one file."""
    homes = sorted((place.centre[0], place.centre[1], place.suit) for place in places if place.suit is not None)
    files: list[list[tuple[float, float, int]]] = []
    for home in homes:
        if files and home[0] - files[-1][0][0] < 0.5:
            files[-1].append(home)
        else:
            files.append([home])
    order = [suit for file in files for _, _, suit in sorted(file, key=lambda home: home[1])]
    return order + [suit for suit in range(4) if suit not in order]
