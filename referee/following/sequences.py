"""The moves that lead from a position to the table as it now lies."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations

from ...engine.cards import Card
from ...engine.fouls import Foul, judge
from ...engine.moves import CELLS, COLUMNS, HOME, Move
from ...engine.physical_board import COLUMN_PILES, PhysicalBoard, place_of
from ...engine.plans import Step
from ...engine.position import Position

Order = frozenset[tuple[Card, Card]]  # pairs, of which the first was seen to leave its place before the second
MOST_MOVES = 4  # behind one hand, besides any number to the foundations


@dataclass(frozen=True)
class MoveSequence:
    start: Position
    moves: tuple[Move, ...]
    foul: Foul | None = None  # of the last move
    passed: tuple[Position, ...] = ()  # positions on the way, in any order in which the moves could be made
    foundation: int | None = None  # the suit of the foundation that the last move's card was laid on
    swapped_with: Card | None = None  # the card that has changed places with the last move's


@lru_cache(maxsize=32)  # the same table is asked about in frame after frame
def legal_sequence(
    start: Position, goal: PhysicalBoard, detours: int = 0, order: Order = frozenset()
) -> MoveSequence | None:
    """Return legal moves that lead to the goal, each card going straight to its place but for `detours` moves.

    Of several sequences, it takes one that agrees best with `order`, and then one that carries the fewest cards.
    """
    known: dict[object, tuple[Move, ...] | None] = {}
    passed: list[Position] = []

    def awkwardness(moves: tuple[Move, ...]) -> tuple[int, int]:
        against = sum((b.cards[0], a.cards[0]) in order for a, b in combinations(moves, 2))
        return against, sum(len(move.cards) for move in moves)

    def search(position: Position, left: int, detours: int) -> tuple[Move, ...] | None:
        table = PhysicalBoard.of(position)
        if table.key == goal.key:
            return ()
        key = table.key, left, detours
        if key not in known:
            known[key] = None
            for move, direct in _candidates(position, table, goal, left, detours > 0):
                rest = search(position.after(move), left - (move.target != HOME), detours - (not direct))
                if rest is not None:
                    if known[key] is None:
                        passed.append(position)
                    known[key] = min(known[key] or (move, *rest), (move, *rest), key=awkwardness)
                    if detours or len(rest) > MOST_MOVES:  # too many other orders to list
                        break
        return known[key]

    moves = search(start, MOST_MOVES + max(0, detours - 1), detours) if goal.position(start.rules) else None
    return None if moves is None else MoveSequence(start, moves, None, tuple(passed))


@lru_cache(maxsize=8)
def sequence_ending_in_one_move(start: Position, goal: PhysicalBoard) -> MoveSequence | None:
    """Return up to two legal moves and one lift of cards, legal or not, that lead to the goal."""
    level: list[tuple[Position, tuple[Move, ...]]] = [(start, ())]
    for _ in range(3):
        for position, moves in level:
            if move := PhysicalBoard.of(position).one_move_to(goal):
                stack = goal.piles[goal.pile_of[move.cards[0]]]
                suit = stack[0].suit if move.target == HOME and len(stack) > len(move.cards) else None
                if move.source != move.target or suit not in (None, move.cards[0].suit):
                    return MoveSequence(start, (*moves, move), judge(position, move, suit), foundation=suit)
        level = [
            (position.after(move), (*moves, move))
            for position, moves in level
            for move, _ in _candidates(position, PhysicalBoard.of(position), goal, MOST_MOVES, False)
        ]
    return None


def _can_be_built_on(table: PhysicalBoard, card: Card) -> bool:
    number = table.pile_of[card]
    return number in COLUMN_PILES and table.piles[number][-1] == card


def _candidates(
    position: Position, table: PhysicalBoard, goal: PhysicalBoard, left: int, detour: bool
) -> Iterator[tuple[Move, bool]]:
    """Yield the legal moves that are worth trying, and whether each takes its cards straight to their place."""
    astray = goal.moved_since(table)
    if sum(goal.supports[card] != "home" for card in astray) > left:
        return
    # Upper cards first: where only one order is tried, that mostly carries the fewest.
    astray.sort(key=lambda card: -table.piles[table.pile_of[card]].index(card))
    tried = set()
    for card in astray:
        step = Step(card, goal.supports[card])
        if isinstance(step.onto, Card) and not _can_be_built_on(table, step.onto):
            continue
        wanted = place_of(goal.pile_of[card])
        free = [
            place for place in {"cell": CELLS, "column": COLUMNS}.get(str(step.onto), ()) if not position.pile(place)
        ]
        if step.onto in ("cell", "column") and not free:
            continue
        if step.onto == table.supports[card] or step.onto in table.piles[table.pile_of[card]]:
            continue
        move = step.move(position)
        move = replace(move, target=wanted) if wanted in free else move
        if move.source != move.target and not position.check(move) and (left or move.target == HOME):
            tried.add(step)
            yield move, True
    if detour and left:
        for move in position.legal_moves():
            if move.target != HOME and (step := Step.of(position, move)) not in tried:
                tried.add(step)
                yield move, False
