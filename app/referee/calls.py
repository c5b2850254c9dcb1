"""What a changed table means for the game. Whether to believe the table yet is the referee's affair."""

from ..engine.fouls import Foul
from ..engine.position import Position
from ..engine.rules import Rules
from .events import Event
from .explain import Story, legal_story, story_ending_in_one_move
from .game import Game
from .tabletop import Tabletop

SECONDS_PER_MOVE = 1.0  # a hand that was over the table for less cannot have made another
SAME_GAME = 32  # cards that must still lie on what they lay on; with fewer, it is a new game


class Calls:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.warning: Event | None = None  # the illegal move whose cards have not gone back
        # Since the table was last in full view, moves may have been seen in another order than they were made.
        self._in_order = len(game.history)

    @property
    def rules(self) -> Rules:
        return self.game.position.rules

    def without_blame(self, before: Tabletop, table: Tabletop, hand_seconds: float, time: float) -> list[Event]:
        """Legal moves or a take-back, if either leads to the table."""
        if not self.warning and (story := self.legal_story(table)):
            # A card pulled from under another looks like a run moved and its end put back, but is quicker.
            cards = [card for move in story.moves for card in move.cards]
            hasty = len(set(cards)) < len(cards) and hand_seconds < 2 * SECONDS_PER_MOVE
            if not hasty or not (quick := self.story_ending_in_one_move(table)) or len(quick.moves) > 1:
                return self.play(story, table, time)
        position = table.position(self.rules)
        if position and (length := self.game.length_before(table)) is not None:
            self.game.go_back(length, position)
            self.warning = None
            self.fix_order()
            return [Event("undo", time, position)]
        if self.warning:
            if before.tidied_like(table).one_move_to(table) or not (story := self.legal_story(table)):
                return []
            self.warning = None  # the cards went back and the game went on, all behind one hand
            return [Event("undo", time, story.start), *self.play(story, table, time)]
        # Parking a card and fetching it back takes three moves. Without a limit, slow hands could move any run.
        for detours, moves in ((1, 3), (2, 5)):
            if hand_seconds >= moves * SECONDS_PER_MOVE and (story := self.legal_story(table, detours)):
                return self.play(story, table, time)
        return []

    def legal_story(self, table: Tabletop, detours: int = 0) -> Story | None:
        return legal_story(self._tidied_like(table), table, detours)

    def story_ending_in_one_move(self, table: Tabletop) -> Story | None:
        return story_ending_in_one_move(self._tidied_like(table), table)

    def fix_order(self) -> None:
        """No move that is still to be seen was made before those that are known."""
        self._in_order = len(self.game.history)

    def play(self, story: Story, table: Tabletop, time: float) -> list[Event]:
        game, events = self.game, []
        game.sidetracks |= {Tabletop.of(position).essence: len(game.history) for position in story.passed}
        game.history[-1] = story.start
        for move in story.moves[: -1 if story.foul else None]:
            game.history.append(game.position.after(move))
            events.append(Event("move", time, game.position, move))
        if story.foul and (position := self._excused(story.foul, table)):
            game.history.append(position)
            return [*events, Event("move", time, position, story.moves[-1])]
        if story.foul:
            game.illegal_moves += 1
            self.warning = Event("move", time, None, story.moves[-1], story.foul)
            return [*events, self.warning]
        self.tidy_like(table)
        return events

    def _excused(self, foul: Foul, table: Tabletop) -> Position | None:
        """The table's position, if the run was short enough when it really moved."""
        earlier = self.game.history[self._in_order - 1 : -1][-3:]
        if foul.rule == "run-too-long" and any(legal_story(position, table) for position in earlier):
            return table.position(self.rules)
        return None

    def tidy_like(self, table: Tabletop) -> None:
        """Number the columns and letter the cells as they now lie."""
        self.game.history[-1] = self._tidied_like(table)

    def _tidied_like(self, table: Tabletop) -> Position:
        return Tabletop.of(self.game.position).tidied_like(table).position(self.rules) or self.game.position

    def take_up(self, table: Tabletop, time: float, note: str = "") -> list[Event]:
        """Go on from the table as it lies, if it is a position at all."""
        if not (position := table.position(self.rules)):
            return []
        old = Tabletop.of(self.game.position).supports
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
