"""Ways to break each rule in a position, for a scripted player."""

from collections.abc import Iterator
from dataclasses import dataclass

from freecell_cam.engine.cards import Card
from freecell_cam.engine.fouls import judge
from freecell_cam.engine.moves import CELLS, COLUMNS, HOME, Move
from freecell_cam.engine.position import Position

from .tables import pile_number


@dataclass(frozen=True)
class IllegalMove:
    move: Move
    pile: int  # where the cards land
    rule: str


def illegal_moves(position: Position) -> Iterator[IllegalMove]:
    """Yield plausible illegal moves, each of which breaks one rule only."""
    founded = [suit for suit, rank in enumerate(position.foundations) if 0 < rank < 13]
    for source, cards in _lifts(position):
        for target in (*COLUMNS, *CELLS, HOME):
            if target == source or not _is_plausible(position, Move(cards, source, target)):
                continue
            move = Move(cards, source, target)
            for suit in founded if target == HOME else [None]:
                if foul := judge(position, move, suit):
                    yield IllegalMove(move, pile_number(target, cards[0]) if suit is None else 12 + suit, foul.rule)


def _lifts(position: Position) -> Iterator[tuple[str, tuple[Card, ...]]]:
    for place in (*COLUMNS, *CELLS):
        pile = position.pile(place)
        for depth in range(max(0, len(pile) - 6), len(pile)):
            yield place, pile[depth:]
        if len(pile) > 2:
            yield place, pile[-2:-1]
    for suit, rank in enumerate(position.foundations):
        if 1 < rank < 13:
            yield HOME, (Card.of(rank, suit),)


def _is_plausible(position: Position, move: Move) -> bool:
    cards, under = move.cards, position.pile(move.target)[-1:]
    exposed = move.source != HOME and position.pile(move.source)[-1] == cards[-1]
    if move.target == HOME:
        return exposed and len(cards) == 1
    if move.target in CELLS:
        run = len(cards) == 2 and cards[1].goes_on(cards[0])
        return exposed and (len(cards) == 1 and under[0].rank > 1 if under else run)
    if not under:
        return exposed and cards != position.pile(move.source)
    return cards[0].goes_on(under[0]) or (exposed and len(cards) == 1 and abs(cards[0].rank + 1 - under[0].rank) <= 1)
