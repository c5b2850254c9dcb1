"""A game as its file holds it. The types are checked as the file is read."""

from typing import Annotated, Any, TypeVar

import msgspec

from ...engine.cards import Card
from ...engine.position import Position
from ...referee.record.events import GameEvent, Seconds
from ...referee.record.game import Game
from . import first_format
from .statistics import Summary

FORMAT = 2
Value = TypeVar("Value")


class SavedGame(msgspec.Struct):
    started: str
    deal: Annotated[int, msgspec.Meta(ge=0)] | None
    seconds: Seconds
    start: Position
    events: list[GameEvent]


def fields_of(game: Game) -> dict[str, Any]:
    """The summary is derived too. It is written down so that a list of a thousand games need not replay them."""
    summary = Summary.of(game) if game.turns or game.taken_back else None
    saved = SavedGame(game.started, game.deal, round(game.seconds, 1), game.start, game.events)
    return {"summary": encoded(summary)} | encoded(saved)


def game_of(name: str, fields: dict[str, Any]) -> Game:
    if fields["format"] == 1:
        return first_format.game_of(name, fields)
    saved = decoded(fields, SavedGame)
    return Game(saved.start, saved.events, name, saved.started, saved.deal, saved.seconds)


def summary_of(name: str, fields: dict[str, Any]) -> Summary | None:
    """Return None for a game with no legal move, which is not listed."""
    if fields["format"] == 1:
        return first_format.summary_of(name, fields)
    return fields["summary"] and decoded(fields["summary"] | {"name": name}, Summary)


def encoded(value: object) -> Any:
    """Return the value as JSON's own types, with cards written as in `TH`, and NumPy's numbers as plain ones."""
    return msgspec.to_builtins(value, enc_hook=lambda other: str(other) if isinstance(other, Card) else other.item())


def decoded(fields: Any, kind: type[Value]) -> Value:
    return msgspec.convert(fields, kind, dec_hook=lambda _, text: Card.parse(text))
