"""Moves, and the places that they go between."""

from dataclasses import dataclass

from .cards import Card, card_tuple

COLUMNS = tuple("12345678")
CELLS = tuple("abcd")
HOME = "h"
PLACES = (*COLUMNS, *CELLS, HOME)


@dataclass(frozen=True)
class Move:
    cards: tuple[Card, ...]  # from buried to exposed
    source: str
    target: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "cards", card_tuple(self.cards, "A move's cards"))
        if not self.cards:
            raise ValueError("A move needs at least one card.")
        for place in (self.source, self.target):
            if place not in PLACES:
                raise no_place(place)

    def __str__(self) -> str:
        """Return the move in standard notation."""
        return self.source + self.target

    def describe(self) -> str:
        """`7♥ 6♠ from column 3 to column 5`."""
        cards = [card.name for card in self.cards]
        what = " ".join(cards) if len(cards) < 4 else f"{cards[0]} … {cards[-1]} ({len(cards)} cards)"
        return f"{what} from {place_name(self.source)} to {place_name(self.target)}"


def no_place(place: object) -> ValueError:
    return ValueError(f"{place!r} is not a place: write '1' to '8', 'a' to 'd', or 'h'.")


def move_fields(move: Move) -> dict[str, object]:
    """Return the move as the fields of its JSON."""
    return {"cards": [str(card) for card in move.cards], "from": move.source, "to": move.target}


def backwards(move: Move) -> Move:
    return Move(move.cards, move.target, move.source)


def place_name(place: str) -> str:
    if place == HOME:
        return "the foundation"
    return f"column {place}" if place in COLUMNS else f"free cell {place}"
