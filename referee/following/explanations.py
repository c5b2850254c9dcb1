"""What may have happened between the game's position and a board, each with the log odds that people do it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from ...engine.cards import Card, names
from ...engine.fouls import Foul, judge
from ...engine.moves import HOME, Move
from ...engine.physical_board import PhysicalBoard, place_of
from ...engine.position import Position
from ..record.game import Game
from .belief import Belief
from .hypotheses import Hypothesis
from .interval import Interval
from .sequences import MoveSequence, legal_sequence, sequence_ending_in_one_move

# Log odds. The less likely an explanation, the longer the referee waits before it believes it.
LEGAL = -1.5  # one or more legal moves
TAKE_BACK = -2.5  # a return to an earlier position; a legal way back is told as a move
DETOUR = -3.0  # for each move that leaves no trace, such as parking a card and fetching it back
MIX_UP = -4.0  # two cards had each other's names; what was read of them before adds to this
ILLEGAL = -7.0  # low enough for a second look to come before the blame
ANYTHING = -11.0  # more than can be worked out: the thread was lost, or it is a new game
SECONDS_PER_MOVE = 1.0  # a hand that was over the cards for less cannot have made another


class Kind(Enum):
    NOTHING = auto()  # or tidying, or more disorder during a warning
    MOVES = auto()  # the last of which may be illegal
    TAKE_BACK = auto()
    ANEW = auto()  # go on from the board as it lies


@dataclass(frozen=True)
class Explanation:
    kind: Kind
    odds: float
    sequence: MoveSequence | None = None
    mixed_up: tuple[Card, Card] | None = None  # before anything else, these two change names


def explanations(game: Game, belief: Belief, hypothesis: Hypothesis, interval: Interval) -> Iterator[Explanation]:
    board, hand_seconds = hypothesis.board, interval.hand_seconds
    if board.key == belief.board.key:
        yield Explanation(Kind.NOTHING, 0)
        return
    position, start = board.position(game.position.rules), tidied(game.position, board)
    if position and game.length_before(board) is not None:
        yield Explanation(Kind.TAKE_BACK, LEGAL if game.warning else TAKE_BACK)
    if game.warning:
        # The fouling cards were taken on to a legal place, or they went back and the game went on.
        if sequence := legal_sequence(start, board):
            is_one_lift = belief.board.tidied_like(board).one_move_to(board)
            yield Explanation(Kind.ANEW if is_one_lift else Kind.MOVES, TAKE_BACK + LEGAL, sequence)
        if hypothesis.is_witnessed:
            yield Explanation(Kind.ANEW if position else Kind.NOTHING, ILLEGAL)
        return
    moved = [card for card, support in board.supports.items() if support != belief.board.supports[card]]
    if sequence := legal_sequence(start, board, 0, interval.order(moved)):
        # A card pulled from under another looks like a run moved and its end put back, but is quicker.
        carried = [card for move in sequence.moves for card in move.cards]
        hasty = len(set(carried)) < len(carried) and hand_seconds < 2 * SECONDS_PER_MOVE
        hasty = hasty and bool(PhysicalBoard.of(start).one_move_to(board))
        yield Explanation(Kind.MOVES, LEGAL + (ILLEGAL if hasty else 0), sequence)
        if not hasty:
            return
    # Parking a card and fetching it back takes three moves. Without a limit, slow hands could move any run.
    for detours in (1, 2):
        if hand_seconds >= (2 * detours + 1) * SECONDS_PER_MOVE and (sequence := legal_sequence(start, board, detours)):
            yield Explanation(Kind.MOVES, LEGAL + detours * DETOUR, sequence)
            return
    if hypothesis.swap:
        yield from _mix_up(start, belief, board, hypothesis.swap)
    if hypothesis.is_witnessed:
        was_a_guess = any(belief.ids[card] < 0 and not belief.is_home[card] for card in moved)
        if position and (was_a_guess or _was_parked(belief, board)):
            yield Explanation(Kind.ANEW, MIX_UP)
        elif sequence := sequence_ending_in_one_move(start, board) or _exchange(start, board):
            if hypothesis.is_let_go:
                yield Explanation(Kind.MOVES, ILLEGAL, sequence)
        elif position and not hypothesis.missing and not hypothesis.hidden:
            yield Explanation(Kind.ANEW, ANYTHING)


def tidied(position: Position, board: PhysicalBoard) -> Position:
    """With its columns numbered and its cells lettered as they lie on the board."""
    return PhysicalBoard.of(position).tidied_like(board).position(position.rules) or position


def _was_parked(belief: Belief, board: PhysicalBoard) -> bool:
    """Whether the move is that of an ace which was only called home, and lay where a free cell may well be."""
    move, layout = belief.board.tidied_like(board).one_move_to(board), belief.layout
    if not move or move.source != HOME or move.cards[0].rank > 1 or len(layout.cells) == 4:
        return False
    others = [home for suit, home in layout.homes.items() if suit != move.cards[0].suit]
    to_a_cell, to_a_home = (
        min((math.dist(place, belief.where[move.cards[0]]) for place in places), default=math.inf)
        for places in (layout.cells, others)
    )
    return to_a_cell <= to_a_home


def _mix_up(start: Position, belief: Belief, board: PhysicalBoard, pair: tuple[Card, Card]) -> Iterator[Explanation]:
    renamed = PhysicalBoard.of(start).renamed(dict(zip(pair, pair[::-1], strict=True))).position(start.rules)
    # Among many moves, a card may well come to lie where another did.
    if renamed and (sequence := legal_sequence(tidied(renamed, board), board)) and len(sequence.moves) <= 3:
        yield Explanation(Kind.MOVES, MIX_UP + min(0, belief.mix_up_odds(*pair)) / 2, sequence, pair)


def _exchange(start: Position, board: PhysicalBoard) -> MoveSequence | None:
    """Two cards that have changed places, told as one illegal move of the more deeply buried."""
    before = PhysicalBoard.of(start)
    if list(map(len, before.piles)) != list(map(len, board.piles)):
        return None
    swap = {
        a: b
        for old, new in zip(before.piles, board.piles, strict=True)
        for a, b in zip(old, new, strict=True)
        if a != b
    }
    if len(swap) != 2:
        return None
    card, other = sorted(swap, key=lambda card: before.piles[before.pile_of[card]][::-1].index(card), reverse=True)
    move = Move((card,), place_of(before.pile_of[card]), place_of(before.pile_of[other]))
    foul = (move.source != move.target and judge(start, move)) or Foul("buried-card", "")
    reason = f"{names([card, other])} have changed places: no move swaps two cards."
    return MoveSequence(start, (move,), replace(foul, reason=reason))
