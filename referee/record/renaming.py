"""Exchanging the names of cards that were mistaken for each other, wherever a game's record has them."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from ...engine.cards import Card
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position

_CARD_NAME = re.compile(r"(?:10|[2-9AJQK])[♣♦♥♠]")


def renamed(value: Any, names: Mapping[Card, Card]) -> Any:
    """Return a copy of a card, a sentence, a position or anything made of those, with the new names."""
    match value:
        case Card():
            return names.get(value, value)
        case str():
            return _CARD_NAME.sub(lambda name: renamed(Card.parse(name[0]), names).name, value)
        case tuple() | list() | frozenset():
            return type(value)(renamed(part, names) for part in value)
        case dict():
            return {key: renamed(part, names) for key, part in value.items()}
        case Position():  # one that would have a wrong card on a foundation stays as it is
            return PhysicalBoard.of(value).renamed(names).position(value.rules) or value
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{field.name: renamed(getattr(value, field.name), names) for field in fields(value)})
    return value
