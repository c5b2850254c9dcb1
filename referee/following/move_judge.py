"""Entering an explanation in the game's record, and announcing it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from ...engine.cards import Card, names
from ...engine.fouls import Foul
from ...engine.physical_board import PhysicalBoard
from ...engine.rules import Rules
from ..announcements import Event
from ..record.events import Fouled, Moved, Overruled, PutBack, Renamed, Restarted, Tidied, TookBack
from ..record.game import Game
from ..record.inference import go_to, play_on, tidied
from .card_states import CardStates
from .explanations import Explanation, Kind, explanations
from .hypotheses import Hypothesis
from .relocaliser import board_in_warning
from .sequences import MoveSequence, legal_sequence

SAME_GAME = 32  # cards that must still lie on what they lay on; with fewer, it is a new game
OUT_OF_ORDER = 3  # moves that may have been seen before one that was made earlier, under the hand


class MoveJudge:
    def __init__(self, game: Game) -> None:
        self.game = game
        # Since the table was last in full view, moves may have been seen in another order than they were made.
        self._in_order = len(game.history)
        # These are the tables of those other orders, each with the length of the history before it.
        self._sidetracks: dict[Hashable, int] = {}

    @classmethod
    def beginning_with(cls, board: PhysicalBoard, rules: Rules) -> MoveJudge:
        position = board.position(rules)
        assert position
        return cls(Game(position))

    def turns_back_to(self, board: PhysicalBoard) -> int | None:
        """Return how many turns are taken back if the game returns to this table, or None if it was never there."""
        history = self.game.history
        for turns, position in enumerate(reversed(history)):
            if PhysicalBoard.of(position).key == board.key:
                return turns
        return len(history) - self._sidetracks[board.key] if board.key in self._sidetracks else None

    def resume(self, reading: Hypothesis, states: CardStates, time: float) -> list[Event]:
        """Return the events for a table that was read from nothing. The game goes on from there if it can."""
        game, board = self.game, reading.board
        start, warning = game.position, game.warning
        if warning and board.key == board_in_warning(game).key:
            return [Event("position", time, start), self._announce_warning(time)]
        # The table is explained as if the cards had gone back. The warning stays if they have only been shifted.
        calm = Game(game.start, [*game.events, PutBack()]) if warning else game
        belief = replace(reading.belief, board=PhysicalBoard.of(start))
        found = explanations(calm, self.turns_back_to, belief, reading, states)
        explanation = max(found, key=lambda explanation: explanation.odds, default=Explanation(Kind.ANEW, 0))
        is_foul = bool(explanation.sequence and explanation.sequence.foul)
        if explanation.kind == Kind.ANEW or (is_foul and not warning):
            return self.take_up(board, time)
        if warning and not self._shifts_fouled_cards(explanation.sequence):
            game.apply(PutBack())
        events = self.enter(explanation, board, time)
        return [Event("position", time, start if events else game.position), *events]

    def enter(self, explanation: Explanation, board: PhysicalBoard, time: float) -> list[Event]:
        game, sequence, events = self.game, explanation.sequence, []
        if explanation.mixed_up:
            events.append(self.rename(explanation.mixed_up, time))
        if explanation.misplaced and sequence:
            go_to(game, sequence.start)
            note = f"I took the {names([explanation.misplaced])} to be in a free cell, but it is in a column."
            events.append(Event("position", time, game.position, text=note))
        if explanation.kind == Kind.ANEW:
            return self.take_up(board, time, sequence)
        if explanation.kind == Kind.DEAL:
            deal = board.position(game.position.rules)
            assert deal
            game.apply(Restarted(deal))
            return [Event("position", time, deal, text="A card was out of place. The game starts here.")]
        if explanation.kind == Kind.TAKE_BACK:
            self._go_back(board)
            return [Event("undo", time, game.position)]
        if sequence:
            # Unless the cards have only gone to another wrong place, they went back before the game went on.
            if game.warning and not self._shifts_fouled_cards(sequence):
                game.apply(PutBack())
                events.append(Event("undo", time, sequence.start))
            events += self._play(sequence, board, time)
        if not game.warning:
            game.apply(Tidied(tidied(game.position, board)))
        return events

    def renumber(self, board: PhysicalBoard, time: float) -> list[Event]:
        """Number the columns as on this board. No picture tells at which edge an empty one lies, until it is used."""
        game, position = self.game, tidied(self.game.position, board)
        if game.warning or position.columns == game.position.columns:
            return []
        game.apply(Tidied(position))
        return [Event("position", time, position, text="I have numbered the columns anew.")]

    def fix_order(self) -> None:
        """Note that no move that is still to be seen was made before those that are known."""
        self._in_order = len(self.game.history)

    def rename(self, pair: tuple[Card, Card], time: float) -> Event:
        self.game.apply(Renamed(pair))
        self._sidetracks = {}
        return Event("position", time, self.game.position, text=f"I had mixed up {names(pair)}.")

    def is_another_game(self, board: PhysicalBoard) -> bool:
        old = PhysicalBoard.of(self.game.position).supports
        return self.game.over or sum(board.supports[card] == support for card, support in old.items()) < SAME_GAME

    def overrule(self, board: PhysicalBoard, time: float) -> list[Event]:
        """Let the illegal move stand as a legal one, if the board is a position at all."""
        if not (position := board.position(self.game.position.rules)):
            return []
        self.game.apply(Overruled(position))
        self.fix_order()
        return [Event("position", time, position, text="The warning was overruled.")]

    def take_up(self, board: PhysicalBoard, time: float, amends: MoveSequence | None = None) -> list[Event]:
        """Go on from the board as it lies, if it is a position at all. `amends` are legal moves in place of a foul."""
        game = self.game
        if not (position := board.position(game.position.rules)):
            return []
        if self.is_another_game(board):
            self.game, self._sidetracks, note = Game(position), {}, "A new game."
        elif amends:
            self._play(amends, board, time)
            game.apply(Tidied(position))
            note = "That is right again."
        elif game.warning:
            play_on(game, position)
            note = "Playing on: the illegal move was not put back, so I take the table as it lies."
        else:
            go_to(game, position)
            note = "I lost the thread, and read the table anew."
        self.fix_order()
        return [Event("position", time, position, text=note)]

    def _go_back(self, board: PhysicalBoard) -> None:
        game, position, turns = self.game, board.position(self.game.position.rules), self.turns_back_to(board)
        assert position and turns is not None
        if turns:
            game.apply(TookBack(turns))
        if turns and (sidetrack := legal_sequence(game.position, board)):
            for move in sidetrack.moves:
                game.apply(Moved(move))
        go_to(game, position)
        self._sidetracks = {key: length for key, length in self._sidetracks.items() if length < len(game.history)}
        self.fix_order()

    def _shifts_fouled_cards(self, sequence: MoveSequence | None) -> bool:
        fouled = self.game.warning and self.game.warning.move
        return bool(fouled and sequence and sequence.foul and sequence.moves[0].cards == fouled.cards)

    def _play(self, sequence: MoveSequence, board: PhysicalBoard, time: float) -> list[Event]:
        game, events = self.game, []
        self._sidetracks |= {PhysicalBoard.of(position).key: len(game.history) for position in sequence.passed}
        game.apply(Tidied(sequence.start))
        for number, move in enumerate(sequence.moves, 1):
            if number == len(sequence.moves) and sequence.foul and not self._is_excused(sequence.foul, board):
                game.apply(Fouled(move, sequence.foul.rule, sequence.foundation, sequence.swapped_with))
                events.append(self._announce_warning(time))
            else:
                game.apply(Moved(move))
                events.append(Event("move", time, game.position, move))
        return events

    def _announce_warning(self, time: float) -> Event:
        assert self.game.warning
        return Event("move", time, None, self.game.warning.move, self.game.warning.foul)

    def _is_excused(self, foul: Foul, board: PhysicalBoard) -> bool:
        """Return whether a run that is too long was short enough when it really moved."""
        earlier = self.game.history[self._in_order - 1 : -1][-OUT_OF_ORDER:]
        return foul.rule == "run-too-long" and any(legal_sequence(position, board) for position in earlier)
