"""A game as its file holds it. The types are checked as the file is read."""

from dataclasses import asdict
from enum import StrEnum
from functools import lru_cache
from typing import Annotated, Any

import msgspec

from ...engine.board_text import parse_written
from ...engine.cards import DECK
from ...engine.moves import PLACES
from ...engine.position import Position
from ...engine.rules import Rules
from ...referee.record.events import Event
from ...referee.record.game import Game

FORMAT = 1  # fields with a default came later; a program that does not know them can still read the file

Seconds = Annotated[float, msgspec.Meta(ge=0, le=1e9)]
Count = Annotated[int, msgspec.Meta(ge=0)]
CardText = StrEnum("CardText", {str(card): str(card) for card in DECK})  # type: ignore[misc]
PlaceText = StrEnum("PlaceText", {place: place for place in PLACES})  # type: ignore[misc]


class SavedEvent(msgspec.Struct, omit_defaults=True, gc=False):
    event: str
    time: Seconds
    board: str | None = None
    cards: Annotated[tuple[CardText, ...], msgspec.Meta(min_length=1)] | None = None
    source: PlaceText | None = msgspec.field(default=None, name="from")
    to: PlaceText | None = None
    legal: bool | None = None
    rule: str | None = None
    reason: str | None = None
    note: str | None = None
    text: str | None = None
    verdict: str | None = None

    def whole(self, rules: Rules) -> Event:
        return Event.of(msgspec.to_builtins(self), rules)


class SavedGame(msgspec.Struct, gc=False):
    started: str
    rules: Rules
    seconds: Seconds
    hints: Count
    illegal_moves: Count
    played_on: bool
    history: Annotated[list[str], msgspec.Meta(min_length=1)]
    log: list[SavedEvent]
    deal: Count | None = None
    cleared: bool = False
    given_up: bool = False
    warning: SavedEvent | None = None

    def position(self, index: int) -> Position:
        return _position(self.history[index], self.rules)

    def move_count(self) -> int:
        """Return `Game.move_count`. Unless the table was read anew, the history has a position for each move."""
        was_read_anew = any(event.event == "position" and event.note for event in self.log[1:])
        return self.whole("").move_count if was_read_anew else len(self.history) - 1

    def whole(self, name: str) -> Game:
        return Game(
            [self.position(index) for index in range(len(self.history))],
            name=name,
            started=self.started,
            seconds=self.seconds,
            log=[event.whole(self.rules) for event in self.log],
            hints=self.hints,
            illegal_moves=self.illegal_moves,
            played_on=self.played_on,
            warning=self.warning.whole(self.rules) if self.warning else None,
            deal=self.deal,
            cleared=self.cleared,
            given_up=self.given_up,
        )


@lru_cache(maxsize=8)  # every won game ends on the same board
def _position(board: str, rules: Rules) -> Position:
    return Position(*parse_written(board), rules)


def fields_of(game: Game) -> dict[str, Any]:
    return {
        "started": game.started,
        "rules": asdict(game.position.rules),
        "deal": game.deal,
        "seconds": round(game.seconds, 1),
        "hints": game.hints,
        "illegal_moves": game.illegal_moves,
        "played_on": game.played_on,
        "cleared": game.cleared,
        "given_up": game.given_up,
        "warning": game.warning.fields() if game.warning else None,
        "history": [str(position) for position in game.history],
        # A move's board is kept too, since a review needs it when the move has been taken back.
        "log": [({"board": f"{event.position}\n"} if event.position else {}) | event.fields() for event in game.log],
    }
