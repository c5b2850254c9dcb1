"""Seeded whole games, with all that players do besides moving cards, and the events that each should give."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...engine.cards import Card
from ...engine.moves import CELLS, COLUMNS, HOME, Move
from ...engine.plans import Step
from ...engine.position import Position
from ...engine.solver import solutions
from .acting import GRIP, Actor
from .fouls import Misdeed, misdeeds
from .tables import Table, pile_number

Truth = dict[str, Any]  # an event's fields, with when its cards `landed` and when the hand was `clear`
INTERLUDES = 0.2  # the chance of one before each move
LONGEST_COLUMN = 13


class Script:
    def __init__(self, rng: np.random.Generator, table: Table, rate: float, back: np.ndarray | None = None) -> None:
        """`back` is the picture of a face-down card."""
        self.rng, self.table, self.actor, self._back = rng, table, Actor(rng, table, rate), back
        self.truth: list[Truth] = []
        self.history: list[Position] = []
        self.longest = 7
        self._moves: list[Move] = []  # that can be taken back
        self._plan: list[Step] = []
        self._rules_broken: list[str] = []

    @property
    def position(self) -> Position:
        return self.history[-1]

    def whole_game(self) -> None:
        opening = self.rng.random()
        if opening < 0.2:  # another game is swept up first
            self.begin(self._winnable_deal(), moves_made=int(self.rng.integers(20)))
            self.play(1)
            self._sweep()
        self.begin(self._winnable_deal(), dealt_in_view=opening < 0.4)
        interludes: list[Callable[[], None]] = [self._foul] * 5 + [self._hover, self._rest, self._take_back] * 2
        interludes += [self._tidy, self._tidy, self._bump, self._lamp, self._hunt, self._black_out]
        interludes += [self._play_on, self._shuffle]
        while not self.position.won:
            if self.rng.random() < INTERLUDES:
                interludes[self.rng.integers(len(interludes))]()
            elif "run-too-long" not in self._rules_broken and self.position.run_limit() < 5:
                self._foul("run-too-long")  # the chance is rare
            self._next_moves()
        self.actor.wait(1.5)

    def begin(self, position: Position, moves_made: int = 0, dealt_in_view: bool = False) -> None:
        self._adopt(position)
        for _ in range(moves_made):
            after = position.after(self._plan[0].move(position))
            if after.columns[0] and after.columns[7]:  # no picture tells at which edge a gap is
                position, self._plan = after, self._plan[1:]
        self.history = [position]
        if dealt_in_view:
            with self.actor.reaching():
                for number in range(52):
                    self.table.put(number % 8, position.columns[number % 8][number // 8 :][:1])
                    last = self.table.piles[number % 8][-1]
                    self.actor.go((last.x, last.y + GRIP), 0.2)
                    self.actor.show()
                self._expect("position", board=position)
        else:
            self.table.lay_out(position)
            self.actor.show()
            self._expect("position", board=position)
        self.pause(2.5)

    def play(self, count: int) -> None:
        """So many moves of the plan, behind one hand."""
        moved: set[Card] = set()
        with self.actor.reaching():
            for _ in range(min(count, len(self._plan))):
                move = self._plan[0].move(self.position)
                if moved & set(move.cards):  # nobody could tell that it went twice
                    break
                moved |= set(move.cards)
                step = self._plan.pop(0)
                if step.onto in ("cell", "column"):
                    free = [
                        place for place in (CELLS if step.onto == "cell" else COLUMNS) if not self.position.pile(place)
                    ]
                    move = replace(move, target=str(self.rng.choice(free)))
                self.move(move, handfuls=len(move.cards) > 2 and self.rng.random() < 0.4)
        self.pause()

    def move(self, move: Move, handfuls: bool = False) -> None:
        pile = pile_number(move.target, move.cards[0])
        self.actor.lift(move.cards)
        for cards in (move.cards[:1], move.cards[1:]) if handfuls else (move.cards,):
            self.actor.lay(cards, pile)
        self.history.append(self.position.after(move))
        self._moves.append(move)
        self.longest = max(self.longest, len(self.table.piles[pile]) * (pile < 8))
        self._expect("move", None, **move.as_json(), rule=None)

    def break_rule(self, misdeed: Misdeed, seconds: float = 1.8) -> None:
        """And put the cards back."""
        self._commit(misdeed, seconds)
        source = pile_number(misdeed.move.source, misdeed.move.cards[0])
        with self.actor.reaching():
            self.actor.carry(misdeed.move.cards, source)
            if misdeed.rule == "buried-card":
                self._relay(source, self.position.pile(misdeed.move.source))
            self._expect("undo", board=self.position)
        self.pause()

    def pause(self, seconds: float = 0.0) -> None:
        for truth in self.truth:
            truth.setdefault("clear", self.actor.time)
        self.actor.wait(seconds or self.rng.uniform(0.45, 0.8))

    def _next_moves(self) -> None:
        step, luck = self._plan[0], self.rng.random()
        move, free = step.move(self.position), [cell for cell in CELLS if not self.position.pile(cell)]
        cells_known = any(card and card.rank > 1 for card in self.position.cells)
        if step.card.rank == 1 and move.source in COLUMNS and free and cells_known and luck < 0.25:
            self._plan.insert(0, Step(step.card, "cell"))
        elif 1 < len(move.cards) <= len(free) + 1 and luck < 0.25:  # a card at a time
            parked = [Step(card, "cell") for card in move.cards[:0:-1]]
            self._plan[:1] = [*parked, step, *map(Step, move.cards[1:], move.cards)]
        burst = all(step.onto == "home" for step in self._plan)
        self.play(int(self.rng.integers(2, 7)) if burst else int(self.rng.choice([1, 2, 3], p=[0.8, 0.14, 0.06])))
        for number in range(12, 16):
            pile = self.table.piles[number]
            if len(pile) == 13 and not self.position.won and self.rng.random() < 0.5:
                with self.actor.reaching():
                    self.actor.go((pile[-1].x, pile[-1].y))
                    pile[:] = [replace(pile[-1], card=None, picture=self._back)]
                    self.actor.show()
                self._moves.clear()
                self.pause()

    def _foul(self, rule: str | None = None) -> None:
        if misdeed := self._some_misdeed([rule] if rule else ()):
            self.break_rule(misdeed)

    def _play_on(self) -> None:
        misdeed = self._some_misdeed(("wrong-rank", "wrong-colour"))
        if not misdeed or misdeed.move.source not in COLUMNS:
            return
        move, columns = misdeed.move, list(self.position.columns)
        columns[int(move.source) - 1] = columns[int(move.source) - 1][:-1]
        columns[misdeed.pile] += move.cards
        fouled = replace(self.position, columns=tuple(columns))
        following = next(
            (step for step in fouled.legal_moves() if step.target in CELLS and step.cards != move.cards), None
        )
        if following and self._adopt(fouled.after(following)):
            self._commit(misdeed, 1.8)
            with self.actor.reaching():
                self.actor.carry(following.cards, pile_number(following.target, following.cards[0]))
                self._expect("position", board=self.position)
            self.pause(2.2)

    def _shuffle(self) -> None:
        """Two buried cards change places, which no moves explain."""
        long = [number for number, column in enumerate(self.position.columns) if len(column) > 4]
        if len(long) < 2:
            return
        one, other = self.rng.choice(long, 2, replace=False)
        columns = [list(column) for column in self.position.columns]
        columns[one][1], columns[other][1] = columns[other][1], columns[one][1]
        if self._adopt(replace(self.position, columns=tuple(map(tuple, columns)))):
            with self.actor.reaching():
                self.actor.go(self.table.starts[one])
                self.actor.go(self.table.starts[other])
                for number in (one, other):
                    self.table.piles[number] = []
                    self.table.put(number, columns[number])
                self.actor.show()
                self.actor.wait(0.3)
                self._expect("position", board=self.position)
            self.pause(2.2)

    def _take_back(self) -> None:
        count = min(len(self._moves), int(self.rng.integers(1, 4)))
        moves, positions = self._moves[::-1][:count], self.history[::-1][: count + 1]
        backs = [replace(move, source=move.target, target=move.source) for move in moves]
        legal = [not position.check(back) for position, back in zip(positions, backs, strict=False)]
        if not count or (count > 1 and any(legal)) or len({card for move in moves for card in move.cards}) < count:
            return
        self._plan[:0] = [Step.of(before, move) for before, move in zip(positions[1:], moves, strict=True)][::-1]
        with self.actor.reaching():
            if legal[0]:
                self.move(backs[0])
            else:
                for back in backs:
                    self.actor.carry(back.cards, pile_number(back.target, back.cards[0]))
                    del self.history[-1]
                    self._expect("undo", board=self.position)
                    self.truth[-1]["optional"] = back is not backs[-1]  # it may or may not show before the next
        self._moves.clear()
        self.pause(1.2)

    def _hover(self) -> None:
        sources = [number for number in range(8) if self.table.piles[number]]
        if len(sources) < 2:
            return
        source, over = self.rng.choice(sources, 2, replace=False)
        card, end = self.position.columns[source][-1], self.table.piles[over][-1]
        with self.actor.reaching():
            self.actor.lift([card])
            self.actor.go((end.x, end.y + self.table.step + GRIP))
            self.actor.wait(self.rng.uniform(0.8, 2.5))
            self.actor.lay([card], source)
        self.pause()

    def _rest(self) -> None:
        with self.actor.reaching():
            self.actor.go((self.rng.uniform(-4, 4), self.rng.uniform(-1.5, 1.5)))
            self.actor.wait(self.rng.choice([1.5, 7, 60], p=[0.7, 0.28, 0.02]))
        self.pause()

    def _tidy(self) -> None:
        columns, cells = list(self.position.columns), list(self.position.cells)
        slides = [
            (n, n + way)
            for n in range(8)
            for way in (-1, 1)
            if 0 <= n + way < 8 and columns[n] and not columns[n + way]
        ]
        shifts = [(8 + n, 8 + m) for n in range(4) for m in range(4) if cells[n] and not cells[m]]
        choices = [[(n, n) for n in range(8) if columns[n]], slides, shifts][self.rng.integers(3)]
        if not choices:
            return
        source, target = choices[self.rng.integers(len(choices))]
        cards = [Card(placed.card) for placed in self.table.piles[source] if placed.card is not None]
        with self.actor.reaching():
            self.actor.carry(cards, target)
        if source < 8:
            columns[source], columns[target] = columns[target], columns[source]
        else:
            cells[source - 8], cells[target - 8] = None, cells[source - 8]
        self.history[-1] = replace(self.position, columns=tuple(columns), cells=tuple(cells))
        self._moves.clear()
        self.pause()

    def _bump(self) -> None:
        self.actor.now = replace(self.actor.now, bumps=self.actor.now.bumps + 1)
        self.pause(1.0)

    def _lamp(self) -> None:
        self.actor.now = replace(self.actor.now, lamp=self.actor.now.lamp + 1)
        self.pause(1.0)

    def _hunt(self) -> None:
        for blur in (0.3, 0.7, 1, 0.6, 0.9, 0.3, 0):
            self.actor.now = replace(self.actor.now, blur=blur)
            self.actor.wait(0.2)

    def _black_out(self) -> None:
        for dark in (True, False):
            self.actor.now = replace(self.actor.now, dark=dark)
            self.actor.wait(1.0 if dark else 0.3)

    def _sweep(self) -> None:
        with self.actor.reaching():
            for number in range(8):
                self.actor.go((self.table.starts[number, 0], -1), 0.25)
                x = self.table.starts[number, 0]
                for other in np.flatnonzero(abs(self.table.starts[:, 0] - x) < 0.5):
                    self.table.piles[other] = []
                self.actor.show()
        self.pause(1.5)

    def _some_misdeed(self, rules: Sequence[str]) -> Misdeed | None:
        """Of a rule that has been broken least. Where a take-back would look the same, it is no misdeed."""
        recent = {card for move in self._moves[-1:] for card in move.cards}
        options = [
            misdeed
            for misdeed in misdeeds(self.position)
            if (not rules or misdeed.rule in rules)
            and len(self.table.piles[misdeed.pile]) + len(misdeed.move.cards) <= max(LONGEST_COLUMN, self.longest)
            and not (recent & set(misdeed.move.cards) and misdeed.move.source != HOME)
            and not any(self._once_lay_there(misdeed.move, position) for position in self.history)
        ]
        self.rng.shuffle(options)  # type: ignore[arg-type]
        return min(options, key=lambda misdeed: self._rules_broken.count(misdeed.rule), default=None)

    def _once_lay_there(self, move: Move, position: Position) -> bool:
        pile = self.position.pile(move.target) + move.cards
        return (
            pile in position.columns
            if move.target in COLUMNS
            else move.source == HOME and move.cards[0] in position.cells
        )

    def _commit(self, misdeed: Misdeed, seconds: float) -> None:
        self._rules_broken.append(misdeed.rule)
        with self.actor.reaching():
            self.actor.carry(misdeed.move.cards, misdeed.pile)
            self.longest = max(self.longest, len(self.table.piles[misdeed.pile]) * (misdeed.pile < 8))
            self._expect("move", None, **misdeed.move.as_json(), rule=misdeed.rule)
        self.pause(seconds)

    def _relay(self, pile: int, cards: Sequence[Card]) -> None:
        self.table.take(cards)
        self.table.put(pile, cards)
        self.actor.show()
        self.actor.wait(0.2)

    def _adopt(self, position: Position) -> bool:
        """Go on from this position, if it can be won."""
        *_, solution = solutions(position, (30,), lambda: False)
        if solution.verdict != "winnable":
            return False
        self.history.append(position)
        self._plan, self._moves = [], []
        for move in solution.moves:
            self._plan.append(Step.of(position, move))
            position = position.after(move)
        return True

    def _winnable_deal(self) -> Position:
        while not self._adopt(deal := Position.deal(int(self.rng.integers(1, 32001)))):
            pass
        return deal

    def _expect(self, event: str, board: Position | None = None, **fields: object) -> None:
        self.truth.append({"event": event, "landed": self.actor.time, **({"board": str(board)} if board else fields)})
