"""A scripted player: moves are acted out at a table, and the events that each should give are written down."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from freecell_cam.engine.cards import Card
from freecell_cam.engine.moves import CELLS, COLUMNS, Move, move_fields
from freecell_cam.engine.plans import Step
from freecell_cam.engine.position import Position
from freecell_cam.engine.solver import solutions

from .acting import GRIP, Actor
from .illegal_moves import IllegalMove
from .tables import CELL_PILES, COLUMN_PILES, Table, pile_number

Truth = dict[str, Any]  # an event's fields, with when its cards `landed` and when the hand was `clear`


class Script:
    def __init__(
        self,
        rng: np.random.Generator,
        table: Table,
        rate: float,
        back: np.ndarray | None = None,
        actor: Actor | None = None,
    ) -> None:
        """`back` is the picture of a face-down card. Without an `actor`, the hand is a point that needs no pixels."""
        self.rng, self.table, self.actor, self.back = rng, table, actor or Actor(rng, table, rate), back
        self.truth: list[Truth] = []
        self.history: list[Position] = []
        self.longest = 7  # cards in a column, at any time
        self.fresh_moves: list[Move] = []  # the latest moves, which can still be taken back
        self.plan: list[Step] = []
        self.rules_broken: list[str] = []
        # Free cells in which a card other than an ace has been seen to rest. Any other might be a foundation.
        self.known_cells: set[str] = set()
        self.patience = 1.0  # stretches the pauses between moves
        self.conditions = table.describe()  # one line, for reports

    @property
    def position(self) -> Position:
        return self.history[-1]

    def begin(self, position: Position, moves_made: int = 0, dealt_in_view: bool = False) -> None:
        self.adopt(position)
        for _ in range(moves_made):
            after = position.after(self.plan[0].move(position))
            if after.columns[0] and after.columns[7]:  # no picture tells at which edge a gap is
                position, self.plan = after, self.plan[1:]
        self.history, self.known_cells = [position], set()
        if dealt_in_view:
            with self.actor.reaching():
                for number in range(52):
                    self.table.put(number % 8, position.columns[number % 8][number // 8 :][:1])
                    last = self.table.piles[number % 8][-1]
                    self.actor.go((last.x, last.y + GRIP), 0.2)
                    self.actor.show()
                self.expect("position", board=position)
        else:
            self.table.lay_out(position)
            self.actor.show()
            self.expect("position", board=position)
        self.pause(2.5)

    def play(self, count: int) -> None:
        """Make so many moves of the plan behind one hand."""
        moved: set[Card] = set()
        with self.actor.reaching(may_linger=True):
            for _ in range(min(count, len(self.plan))):
                move = self.plan[0].move(self.position)
                if moved & set(move.cards):  # a card that moves twice behind one hand is seen to move once
                    break
                moved |= set(move.cards)
                step = self.plan.pop(0)
                if step.onto in ("cell", "column"):
                    free = [
                        place for place in (CELLS if step.onto == "cell" else COLUMNS) if not self.position.pile(place)
                    ]
                    if step.onto == "cell" and step.card.rank == 1:
                        free = [cell for cell in free if cell in self.known_cells] or free
                    move = replace(move, target=str(self.rng.choice(free)))
                self.move(move, handfuls=len(move.cards) > 2 and self.rng.random() < 0.4)
        self.pause()

    def move(self, move: Move, handfuls: bool = False) -> None:
        pile = pile_number(move.target, move.cards[0])
        self._make_room(pile, len(move.cards))
        self.actor.lift(move.cards)
        for cards in (move.cards[:1], move.cards[1:]) if handfuls else (move.cards,):
            self.actor.lay(cards, pile)
        self.history.append(self.position.after(move))
        self.fresh_moves.append(move)
        self.expect("move", None, **move_fields(move), rule=None)

    def break_rule(self, illegal_move: IllegalMove, seconds: float = 1.8) -> None:
        """Make the illegal move, leave it for so many seconds, and put the cards back."""
        self.commit(illegal_move, seconds)
        self.put_back(illegal_move)

    def put_back(self, illegal_move: IllegalMove, seconds: float = 0.0) -> None:
        """Take the illegal move back, and pause."""
        source = pile_number(illegal_move.move.source, illegal_move.move.cards[0])
        with self.actor.reaching():
            self.actor.carry(illegal_move.move.cards, source)
            if illegal_move.rule == "buried-card":
                self._relay(source, self.position.pile(illegal_move.move.source))
            self.expect("undo", board=self.position)
        self.pause(seconds)

    def pause(self, seconds: float = 0.0) -> None:
        """Wait, and note that the hand has left the cards."""
        for truth in self.truth:
            truth.setdefault("clear", self.actor.time)
        for cell, pile in zip(CELLS, CELL_PILES, strict=True):
            if [Card(placed.card).rank > 1 for placed in self.table.piles[pile] if placed.card is not None] == [True]:
                self.known_cells.add(cell)
        self.actor.wait((seconds or self.rng.uniform(0.45, 0.8)) * self.patience)

    def commit(self, illegal_move: IllegalMove, seconds: float) -> None:
        self.rules_broken.append(illegal_move.rule)
        with self.actor.reaching():
            self._make_room(illegal_move.pile, len(illegal_move.move.cards))
            self.actor.carry(illegal_move.move.cards, illegal_move.pile)
            self.expect("move", None, **move_fields(illegal_move.move), rule=illegal_move.rule)
        self.pause(seconds)

    def _make_room(self, pile: int, added: int) -> None:
        """Make the picture hold a column that is about to grow, and pull the places below it out of its way."""
        if pile not in COLUMN_PILES:
            return
        self.longest = max(self.longest, len(self.table.piles[pile]) + added)
        if overreach := self.table.overreach(pile, added):
            for place in self.table.places_below():
                self.actor.slide(place, self.table.starts[place] + (0, overreach + self.table.step))
            self.actor.out_of_view += overreach + self.table.step
            self.known_cells.clear()

    def _relay(self, pile: int, cards: Sequence[Card]) -> None:
        self.table.take(cards)
        self.table.put(pile, cards)
        self.actor.show()
        self.actor.wait(0.2)

    def adopt(self, position: Position) -> bool:
        """Go on from this position, if it can be won."""
        *_, solution = solutions(position, (30,), lambda: False)
        if solution.verdict != "winnable":
            return False
        self.history.append(position)
        self.plan, self.fresh_moves = [], []
        for move in solution.moves:
            self.plan.append(Step.of(position, move))
            position = position.after(move)
        return True

    def expect(self, event: str, board: Position | None = None, **fields: object) -> None:
        self.truth.append({"event": event, "landed": self.actor.landed, **({"board": str(board)} if board else fields)})
