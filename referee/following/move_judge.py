"""Entering an explanation in the game's record, and the events that tell of it."""

from __future__ import annotations

from dataclasses import replace

from ...engine.cards import Card, names
from ...engine.fouls import Foul
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.rules import Rules
from ..record.events import Event
from ..record.game import Game
from .card_states import CardStates
from .explanations import Explanation, Kind, explanations, tidied
from .hypotheses import Hypothesis
from .relocaliser import boards_in_warning
from .sequences import MoveSequence, legal_sequence

SAME_GAME = 32  # cards that must still lie on what they lay on; with fewer, it is a new game
OUT_OF_ORDER = 3  # moves that may have been seen before one that was made earlier, under the hand


class MoveJudge:
    def __init__(self, game: Game) -> None:
        self.game = game
        # Since the table was last in full view, moves may have been seen in another order than they were made.
        self._in_order = len(game.history)

    @classmethod
    def beginning_with(cls, board: PhysicalBoard, rules: Rules) -> MoveJudge:
        position = board.position(rules)
        assert position
        return cls(Game([position]))

    def resume(self, reading: Hypothesis, states: CardStates, time: float) -> list[Event]:
        """Return the events for a table that was read from nothing. The game goes on from there if it can."""
        game, board = self.game, reading.board
        start, warning = game.position, game.warning
        if warning and any(board.key == other.key for other in boards_in_warning(game)):
            return [Event("position", time, start), replace(warning, time=time)]
        # The warning is put aside, and comes again if the board is still one illegal move from the game.
        game.warning = None
        found = explanations(game, replace(reading.belief, board=PhysicalBoard.of(start)), reading, states)
        explanation = max(found, key=lambda explanation: explanation.odds, default=Explanation(Kind.ANEW, 0))
        is_foul = bool(explanation.sequence and explanation.sequence.foul)
        if explanation.kind == Kind.ANEW or (is_foul and not warning):
            game.warning = warning
            return self.take_up(board, time)
        game.illegal_moves -= is_foul
        events = self.enter(explanation, board, time)
        return [Event("position", time, start if events else game.position), *events]

    def enter(self, explanation: Explanation, board: PhysicalBoard, time: float) -> list[Event]:
        game, events = self.game, []
        if explanation.mixed_up:
            events.append(self.rename(explanation.mixed_up, time))
        if explanation.misplaced and explanation.sequence:
            game.history.append(explanation.sequence.start)
            note = f"I took the {names([explanation.misplaced])} to be in a free cell, but it is in a column."
            events.append(Event("position", time, game.position, extra={"note": note}))
        if explanation.kind == Kind.ANEW:
            return self.take_up(board, time, "That is right again." if explanation.sequence else "")
        if explanation.kind == Kind.DEAL:
            deal = board.position(game.position.rules)
            assert deal
            game.go_back(0, deal)
            return [Event("position", time, deal, extra={"note": "A card was out of place. The game starts here."})]
        if explanation.kind == Kind.TAKE_BACK:
            position, length = board.position(game.position.rules), game.length_before(board)
            assert position and length is not None
            game.go_back(length, position)
            game.warning = None
            self.fix_order()
            return [Event("undo", time, position)]
        if explanation.sequence:
            fouled, game.warning = game.warning and game.warning.move, None
            # Unless the cards have only gone to another wrong place, they went back before the game went on.
            if fouled and not (explanation.sequence.foul and explanation.sequence.moves[0].cards == fouled.cards):
                events.append(Event("undo", time, explanation.sequence.start))
            events += self._play(explanation.sequence, board, time)
        if not game.warning:
            game.history[-1] = tidied(game.position, board)
        return events

    def renumber(self, board: PhysicalBoard, time: float) -> list[Event]:
        """Number the columns as on this board. No picture tells at which edge an empty one lies, until it is used."""
        game, position = self.game, tidied(self.game.position, board)
        if game.warning or position.columns == game.position.columns:
            return []
        game.history[-1] = position
        return [Event("position", time, position, extra={"note": "I have numbered the columns anew."})]

    def fix_order(self) -> None:
        """Note that no move that is still to be seen was made before those that are known."""
        self._in_order = len(self.game.history)

    def rename(self, pair: tuple[Card, Card], time: float) -> Event:
        self.game.rename(dict(zip(pair, pair[::-1], strict=True)))
        return Event("position", time, self.game.position, extra={"note": f"I had mixed up {names(pair)}."})

    def is_another_game(self, board: PhysicalBoard) -> bool:
        old = PhysicalBoard.of(self.game.position).supports
        return self.game.over or sum(board.supports[card] == support for card, support in old.items()) < SAME_GAME

    def take_up(self, board: PhysicalBoard, time: float, note: str = "") -> list[Event]:
        """Go on from the board as it lies, if it is a position at all."""
        if not (position := board.position(self.game.position.rules)):
            return []
        if self.is_another_game(board):
            self.game, note = Game([position]), "A new game."
        else:
            self.game.history.append(position)
            if self.game.warning and not note:
                self.game.played_on = True
                note = "Playing on: the illegal move was not put back, so I take the table as it lies."
        self.game.warning = None
        self.fix_order()
        note = note or "I lost the thread, and read the table anew."
        return [Event("position", time, position, extra={"note": note})]

    def _play(self, sequence: MoveSequence, board: PhysicalBoard, time: float) -> list[Event]:
        game, events = self.game, []
        game.sidetracks |= {PhysicalBoard.of(position).key: len(game.history) for position in sequence.passed}
        game.history[-1] = sequence.start
        for move in sequence.moves[: -1 if sequence.foul else None]:
            game.history.append(game.position.after(move))
            events.append(Event("move", time, game.position, move))
        if sequence.foul and (position := self._excused(sequence.foul, board)):
            game.history.append(position)
            events.append(Event("move", time, position, sequence.moves[-1]))
        elif sequence.foul:
            game.illegal_moves += 1
            game.warning = Event("move", time, None, sequence.moves[-1], sequence.foul)
            events.append(game.warning)
        return events

    def _excused(self, foul: Foul, board: PhysicalBoard) -> Position | None:
        """Return the board's position, if the run was short enough when it really moved."""
        earlier = self.game.history[self._in_order - 1 : -1][-OUT_OF_ORDER:]
        if foul.rule == "run-too-long" and any(legal_sequence(position, board) for position in earlier):
            return board.position(self.game.position.rules)
        return None
