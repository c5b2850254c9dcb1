"""What a changed table means for the game. Whether to believe the table yet is the referee's affair."""

from ..engine.fouls import Foul
from ..engine.physical_board import PhysicalBoard
from ..engine.position import Position
from ..engine.rules import Rules
from .events import Event
from .explain import MoveSequence, legal_sequence, sequence_ending_in_one_move
from .game import Game

SECONDS_PER_MOVE = 1.0  # a hand that was over the table for less cannot have made another
SAME_GAME = 32  # cards that must still lie on what they lay on; with fewer, it is a new game


class MoveJudge:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.warning: Event | None = None  # the illegal move whose cards have not gone back
        # Since the table was last in full view, moves may have been seen in another order than they were made.
        self._in_order = len(game.history)

    @property
    def rules(self) -> Rules:
        return self.game.position.rules

    def without_blame(
        self, before: PhysicalBoard, table: PhysicalBoard, hand_seconds: float, time: float
    ) -> list[Event]:
        """Legal moves or a take-back, if either leads to the table."""
        if not self.warning and (sequence := self.legal_sequence(table)):
            # A card pulled from under another looks like a run moved and its end put back, but is quicker.
            cards = [card for move in sequence.moves for card in move.cards]
            hasty = len(set(cards)) < len(cards) and hand_seconds < 2 * SECONDS_PER_MOVE
            if not hasty or not (quick := self.sequence_ending_in_one_move(table)) or len(quick.moves) > 1:
                return self.play(sequence, table, time)
        position = table.position(self.rules)
        if position and (length := self.game.length_before(table)) is not None:
            self.game.go_back(length, position)
            self.warning = None
            self.fix_order()
            return [Event("undo", time, position)]
        if self.warning:
            if before.tidied_like(table).one_move_to(table) or not (sequence := self.legal_sequence(table)):
                return []
            self.warning = None  # the cards went back and the game went on, all behind one hand
            return [Event("undo", time, sequence.start), *self.play(sequence, table, time)]
        # Parking a card and fetching it back takes three moves. Without a limit, slow hands could move any run.
        for detours, moves in ((1, 3), (2, 5)):
            if hand_seconds >= moves * SECONDS_PER_MOVE and (sequence := self.legal_sequence(table, detours)):
                return self.play(sequence, table, time)
        return []

    def legal_sequence(self, table: PhysicalBoard, detours: int = 0) -> MoveSequence | None:
        return legal_sequence(self._tidied_like(table), table, detours)

    def sequence_ending_in_one_move(self, table: PhysicalBoard) -> MoveSequence | None:
        return sequence_ending_in_one_move(self._tidied_like(table), table)

    def fix_order(self) -> None:
        """No move that is still to be seen was made before those that are known."""
        self._in_order = len(self.game.history)

    def play(self, sequence: MoveSequence, table: PhysicalBoard, time: float) -> list[Event]:
        game, events = self.game, []
        game.sidetracks |= {PhysicalBoard.of(position).key: len(game.history) for position in sequence.passed}
        game.history[-1] = sequence.start
        for move in sequence.moves[: -1 if sequence.foul else None]:
            game.history.append(game.position.after(move))
            events.append(Event("move", time, game.position, move))
        if sequence.foul and (position := self._excused(sequence.foul, table)):
            game.history.append(position)
            return [*events, Event("move", time, position, sequence.moves[-1])]
        if sequence.foul:
            game.illegal_moves += 1
            self.warning = Event("move", time, None, sequence.moves[-1], sequence.foul)
            return [*events, self.warning]
        self.tidy_like(table)
        return events

    def _excused(self, foul: Foul, table: PhysicalBoard) -> Position | None:
        """The table's position, if the run was short enough when it really moved."""
        earlier = self.game.history[self._in_order - 1 : -1][-3:]
        if foul.rule == "run-too-long" and any(legal_sequence(position, table) for position in earlier):
            return table.position(self.rules)
        return None

    def tidy_like(self, table: PhysicalBoard) -> None:
        """Number the columns and letter the cells as they now lie."""
        self.game.history[-1] = self._tidied_like(table)

    def _tidied_like(self, table: PhysicalBoard) -> Position:
        return PhysicalBoard.of(self.game.position).tidied_like(table).position(self.rules) or self.game.position

    def take_up(self, table: PhysicalBoard, time: float, note: str = "") -> list[Event]:
        """Go on from the table as it lies, if it is a position at all."""
        if not (position := table.position(self.rules)):
            return []
        old = PhysicalBoard.of(self.game.position).supports
        if sum(table.supports[card] == support for card, support in old.items()) < SAME_GAME:
            self.game, note = Game([position]), "A new game."
        else:
            self.game.history.append(position)
            if self.warning and not note:
                self.game.played_on, note = True, "Playing on after an illegal move."
        self.warning = None
        self.fix_order()
        return [
            Event("position", time, position, extra={"note": note or "I lost the thread, and read the table anew."})
        ]
