"""What may have happened between the game's position and a board, each with the log odds that people do it."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

import numpy as np

from ...engine.cards import Card
from ...engine.fouls import Foul, judge
from ...engine.moves import COLUMNS, HOME, Move
from ...engine.physical_board import CELL_PILES, COLUMN_PILES, PhysicalBoard, Pile, place_of
from ...engine.position import Position
from ...vision.observation import SAME_PLACE
from ...vision.plane import distances
from ..reading.layout import SAME_SPOT
from ..record.game import Game
from ..record.inference import tidied
from .belief import Belief
from .card_states import CardStates
from .hypotheses import Hypothesis
from .odds import ANYTHING, DETOUR, ILLEGAL, LEGAL, MIX_UP, TAKE_BACK
from .sequences import MoveSequence, legal_sequence, sequence_ending_in_one_move

TurnsBack = Callable[[PhysicalBoard], int | None]  # to a table, which is None if the game was never there
SECONDS_PER_MOVE = 1.0  # a hand that was over the cards for less cannot have made another


class Kind(Enum):
    NOTHING = auto()  # or tidying, or more disorder during a warning
    MOVES = auto()  # the last of which may be illegal
    TAKE_BACK = auto()
    DEAL = auto()  # The game begins from this board, and not from the one that was first read.
    ANEW = auto()  # go on from the board as it lies


@dataclass(frozen=True)
class Explanation:
    kind: Kind
    odds: float
    sequence: MoveSequence | None = None
    mixed_up: tuple[Card, Card] | None = None  # before anything else, these two change names
    misplaced: Card | None = None  # before anything else, this goes from a free cell to the end of a column


def explanations(
    game: Game, turns_back_to: TurnsBack, belief: Belief, hypothesis: Hypothesis, states: CardStates
) -> Iterator[Explanation]:
    board, hand_seconds = hypothesis.board, states.hand_seconds
    if board.key == belief.board.key:
        yield Explanation(Kind.NOTHING, 0)
        return
    position, start = board.position(game.position.rules), tidied(game.position, board)
    if position and turns_back_to(board) is not None:
        yield Explanation(Kind.TAKE_BACK, LEGAL if game.warning else TAKE_BACK)
    if game.warning and game.warning.move:
        yield from _after_a_foul(game.warning.move.cards, start, belief, hypothesis, states)
        return
    moved = board.moved_since(belief.board)
    if sequence := legal_sequence(start, board, 0, states.order(moved)):
        # A card pulled from under another looks like a run moved and its end put back, but is quicker.
        carried = [card for move in sequence.moves for card in move.cards]
        hasty = len(set(carried)) < len(carried) and hand_seconds < 2 * SECONDS_PER_MOVE
        hasty = hasty and bool(PhysicalBoard.of(start).one_move_to(board))
        yield Explanation(Kind.MOVES, LEGAL + (ILLEGAL if hasty else 0), sequence)
        if not hasty:
            return
    yield from _no_free_cell(game, start, belief, hypothesis)
    # Parking a card and fetching it back takes three moves. Without a limit, slow hands could move any run.
    # The search is slow, so it is spent only on a board that accounts for every card.
    for detours in () if hypothesis.gone or hypothesis.disbelieved else (1, 2):
        if hand_seconds >= (2 * detours + 1) * SECONDS_PER_MOVE and (sequence := legal_sequence(start, board, detours)):
            yield Explanation(Kind.MOVES, LEGAL + detours * DETOUR, sequence)
            return
    yield from _mix_up(start, belief, hypothesis)
    if position and _was_misplaced(belief, board, moved):
        yield Explanation(Kind.ANEW, ILLEGAL)
    elif sequence := sequence_ending_in_one_move(start, board) or _exchange(start, board):
        is_put_back = position and len(game.history) == 1 and _returns_to_a_deal(start, sequence)
        yield Explanation(Kind.DEAL if is_put_back else Kind.MOVES, ILLEGAL, sequence)
    elif position and _shows_enough(belief, hypothesis, states):
        yield Explanation(Kind.ANEW, ANYTHING)


def _after_a_foul(
    fouled: Pile, start: Position, belief: Belief, hypothesis: Hypothesis, states: CardStates
) -> Iterator[Explanation]:
    """Yield what may have happened since these cards were moved illegally, other than that they went back."""
    board, before = hypothesis.board, PhysicalBoard.of(start)
    # They were taken on to a legal place, or they went back and the game went on.
    if sequence := legal_sequence(start, board):
        is_one_lift = belief.board.tidied_like(board).one_move_to(board)
        yield Explanation(Kind.ANEW if is_one_lift else Kind.MOVES, TAKE_BACK + LEGAL, sequence)
        return
    lift = before.one_move_to(board)
    is_another_foul = lift and (lift.cards == fouled or set(fouled).isdisjoint(board.moved_since(before)))
    if is_another_foul and (sequence := sequence_ending_in_one_move(start, board)):
        yield Explanation(Kind.MOVES, ILLEGAL, sequence)
    elif not board.position(start.rules) or board.without(fouled).key == before.without(fouled).key:
        yield Explanation(Kind.NOTHING, ILLEGAL)  # They may be on their way back, one at a time.
    elif _shows_enough(belief, hypothesis, states):
        yield Explanation(Kind.ANEW, ILLEGAL)


def _shows_enough(belief: Belief, hypothesis: Hypothesis, states: CardStates) -> bool:
    """Return whether a board that no moves lead to can be taken as it lies, with no guess at where unseen cards are."""
    is_newly_covered = hypothesis.belief.is_covered & ~belief.is_covered
    pairs = (pair for column in hypothesis.board.piles[:8] for pair in pairwise(column))
    if any(is_newly_covered[under] and not card.goes_on(under) for under, card in pairs):
        return False
    return bool(states.long_unseen[[*hypothesis.missing, *hypothesis.hidden, *hypothesis.gone]].all())


def _returns_to_a_deal(start: Position, sequence: MoveSequence) -> bool:
    """Return whether the move only takes back an illegal one, which stood when the table was first read.

    That is so if its first card lay too deep to have been dealt there, on a card that does not take it.
    """
    move = sequence.moves[0]
    if len(sequence.moves) > 1 or move.source not in COLUMNS:
        return False
    column = start.pile(move.source)
    depth = column.index(move.cards[0])
    return depth >= len(range(COLUMNS.index(move.source), 52, 8)) and not move.cards[0].goes_on(column[depth - 1])


def _was_misplaced(belief: Belief, board: PhysicalBoard, moved: list[Card]) -> bool:
    """Return whether the place that a card has left was only the referee's guess.

    That is so for a card that was never plainly seen, and for an ace that was called home where a free cell may be.
    """
    if any(belief.ids[card] < 0 and not belief.is_home[card] for card in moved):
        return True
    move, layout = belief.board.tidied_like(board).one_move_to(board), belief.layout
    if not move or move.source != HOME or move.cards[0].rank > 1 or len(layout.cells) == 4:
        return False
    others = [home for suit, home in layout.homes.items() if suit != move.cards[0].suit]
    to_a_cell, to_a_home = (
        min((math.dist(place, belief.where[move.cards[0]]) for place in places), default=math.inf)
        for places in (layout.cells, others)
    )
    return to_a_cell <= to_a_home


def _no_free_cell(game: Game, start: Position, belief: Belief, hypothesis: Hypothesis) -> Iterator[Explanation]:
    """Yield that a card which was taken to be in a free cell has never left the end of its column."""
    before, board = PhysicalBoard.of(start), hypothesis.board
    for card in hypothesis.moved:
        cell, column = before.pile_of[card], board.pile_of[card]
        has_stayed = math.dist(belief.where[card], hypothesis.belief.where[card]) < SAME_SPOT
        supports = (PhysicalBoard.of(position).supports[card] for position in game.history)
        if has_stayed and cell in CELL_PILES and column in COLUMN_PILES and board.supports[card] in supports:
            piles = list(before.piles)
            piles[cell], piles[column] = (), (*piles[column], card)
            position = PhysicalBoard(tuple(piles)).position(start.rules)
            if position and (sequence := legal_sequence(position, board)):
                yield Explanation(Kind.MOVES, LEGAL, sequence, misplaced=card)


def _mix_up(start: Position, belief: Belief, hypothesis: Hypothesis) -> Iterator[Explanation]:
    """Yield that two cards have had each other's names, if one is seen just where the other lay."""
    board, cards = hypothesis.board, [card for card in hypothesis.moved if card in hypothesis.sightings.seen]
    in_place = distances(hypothesis.belief.where[cards], belief.where[cards]) < SAME_PLACE
    pairs = [(cards[i], cards[j]) for i, j in np.argwhere(in_place) if i != j]
    if not (pair := max(pairs, key=lambda pair: belief.mix_up_odds(*pair), default=None)):
        return
    renamed = PhysicalBoard.of(start).renamed(dict(zip(pair, pair[::-1], strict=True))).position(start.rules)
    # Among many moves, a card may well come to lie where another did.
    if renamed and (sequence := legal_sequence(tidied(renamed, board), board)) and len(sequence.moves) <= 3:
        yield Explanation(Kind.MOVES, MIX_UP + min(0, belief.mix_up_odds(*pair)) / 2, sequence, pair)


def _exchange(start: Position, board: PhysicalBoard) -> MoveSequence | None:
    """Return two cards that have changed places as one illegal move of the more deeply buried, if that is all."""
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
    return MoveSequence(start, (move,), foul, swapped_with=other)
