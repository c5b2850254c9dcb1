"""What a changed table means for the game. Whether to believe the table yet is the referee's affair."""

from typing import Literal

from ..engine.position import Position
from ..engine.rules import Foul, Rules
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
        self.in_order = len(game.history)
        self._stories: dict[object, Story | None] = {}

    @property
    def rules(self) -> Rules:
        return self.game.position.rules

    def without_blame(self, before: Tabletop, table: Tabletop, hand_seconds: float, time: float) -> list[Event]:
        """Legal moves or a take-back, if either leads to the table."""
        if not self.warning and (story := self.story(table)):
            # A card pulled from under another looks like a run moved and its end put back, but is quicker.
            cards = [card for move in story.moves for card in move.cards]
            hasty = len(set(cards)) < len(cards) and hand_seconds < 2 * SECONDS_PER_MOVE
            if not hasty or not (quick := self.story(table, "any last move")) or len(quick.moves) > 1:
                return self.play(story, table, time)
        position = table.position(self.rules)
        if position and (length := self.game.length_before(table)) is not None:
            self.game.go_back(length, position)
            self.warning = None
            return [Event("undo", time, position)]
        if self.warning:
            if before.tidied_like(table).one_move_to(table) or not (story := self.story(table)):
                return []
            self.warning = None  # the cards went back and the game went on, all behind one hand
            return [Event("undo", time, self.game.position), *self.play(story, table, time)]
        # Parking a card and fetching it back takes three moves. Without a limit, slow hands could move any run.
        for detours, moves in ((1, 3), (2, 5)):
            if hand_seconds >= moves * SECONDS_PER_MOVE and (story := self.story(table, detours)):
                return self.play(story, table, time)
        return []

    def story(self, table: Tabletop, detours: int | Literal["any last move"] = 0) -> Story | None:
        key = self.game.position, table, detours
        if key not in self._stories:
            if len(self._stories) > 50:
                self._stories.clear()
            self.tidy_like(table)
            start = self.game.position
            self._stories[key] = (
                legal_story(start, table, detours)
                if isinstance(detours, int)
                else story_ending_in_one_move(start, table)
            )
        return self._stories[key]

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
        earlier = self.game.history[self.in_order - 1 : -1][-3:]
        if foul.rule == "run-too-long" and any(legal_story(position, table) for position in earlier):
            return table.position(self.rules)
        return None

    def tidy_like(self, table: Tabletop) -> None:
        """Number the columns and letter the cells as they now lie."""
        tidied = Tabletop.of(self.game.position).tidied_like(table)
        self.game.history[-1] = tidied.position(self.rules) or self.game.position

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
        return [
            Event("position", time, position, extra={"note": note or "I lost the thread, and read the table anew."})
        ]
