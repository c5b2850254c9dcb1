"""Exchanging the names of two cards that were mistaken for each other."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from msgspec import Struct, structs

from ...engine.cards import Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position


def exchanged(value: Any, pair: tuple[Card, Card]) -> Any:
    """Return a copy of a card, a position or anything made of those, in which the two have each other's names."""
    names = dict(zip(pair, pair[::-1], strict=True))
    match value:
        case Card():
            return names.get(value, value)
        case tuple() | list() | frozenset():
            return type(value)(exchanged(part, pair) for part in value)
        case Position():  # one that would have a wrong card on a foundation stays as it is
            return PhysicalBoard.of(value).renamed(names).position(value.rules) or value
        case Struct():
            return type(value)(**{name: exchanged(part, pair) for name, part in structs.asdict(value).items()})
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: exchanged(getattr(value, field.name), pair) for field in fields(value)})
    return value
