"""Where each card lies. `Position` adds the moves."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sized
from dataclasses import dataclass

from .cards import DECK, Card, card_tuple, checked, is_number_in, names
from .moves import CELLS, COLUMNS, HOME, no_place
from .rules import STANDARD, Rules


@dataclass(frozen=True)
class State:
    columns: tuple[tuple[Card, ...], ...]  # eight, each from buried to exposed
    cells: tuple[Card | None, ...] = (None,) * 4
    foundations: tuple[int, ...] = (0,) * 4  # the rank reached, by suit
    rules: Rules = STANDARD

    def __post_init__(self) -> None:
        try:
            columns = tuple(card_tuple(column, "A column") for column in self.columns)
            vars(self).update(columns=columns, cells=tuple(self.cells), foundations=tuple(self.foundations))
        except TypeError:
            raise ValueError("A position's columns, cells and foundations must be sequences.") from None
        if (len(self.columns), len(self.cells), len(self.foundations)) != (8, 4, 4):
            raise ValueError("A position has eight columns, four free cells and four foundations.")
        card_tuple([card for card in self.cells if card is not None], "What the free cells hold")
        if not all(is_number_in(rank, range(14)) for rank in self.foundations):
            raise ValueError(f"A foundation is the rank that it has reached, 0 to 13; not so {self.foundations!r}.")
        checked(self.rules, Rules, "The rules")
        cards = [*self.pile(HOME), *filter(None, self.cells), *sum(self.columns, ())]
        if len(cards) != 52 or len(set(cards)) != 52:
            doubled = [card for card, count in Counter(cards).items() if count > 1]
            missing = [card for card in DECK if card not in cards]
            faults = [f"{word}: {names(some)}" for word, some in (("doubled", doubled), ("missing", missing)) if some]
            raise ValueError(f"Each card must appear once; {'; '.join(faults)}.")
        if self.free_cells < 0:
            raise ValueError(f"More free cells are in use than the {self.rules.cells} that this game has.")

    def pile(self, place: str) -> tuple[Card, ...]:
        """Return the cards in a place or, for `h`, all that are home."""
        if place in COLUMNS:
            return self.columns[int(place) - 1]
        if place == HOME:
            return sum((DECK[suit : rank * 4 : 4] for suit, rank in enumerate(self.foundations)), ())
        if place not in CELLS:
            raise no_place(place)
        card = self.cells[CELLS.index(place)]
        return (card,) if card else ()

    def place_of(self, card: Card) -> str:
        if not is_number_in(card, range(52)):
            raise ValueError(f"{card!r} is not a Card: use Card.parse.")
        for place, column in zip(COLUMNS, self.columns, strict=True):
            if card in column:
                return place
        return CELLS[self.cells.index(card)] if card in self.cells else HOME

    @property
    def free_cells(self) -> int:
        return self.rules.cells - 4 + self.cells.count(None)

    @property
    def empty_columns(self) -> int:
        return self.columns.count(())

    def run_limit(self, to_empty_column: bool = False) -> int:
        """Return how many cards may move as one run."""
        if self.rules.relaxed:
            return 13
        return (self.free_cells + 1) * 2 ** max(0, self.empty_columns - bool(to_empty_column))

    @property
    def won(self) -> bool:
        return sum(self.foundations) == 52


def is_fresh_deal(state: State) -> bool:
    return lie_as_dealt(state.columns)


def lie_as_dealt(columns: Iterable[Sized]) -> bool:
    """Return whether the columns have the lengths of a deal, seen from either side of the table."""
    return sorted(map(len, columns)) == [6, 6, 6, 6, 7, 7, 7, 7]


def key_of(state: State) -> Hashable:
    """Return a key that is equal for states that differ only in which cell or column holds what."""
    return frozenset(state.columns), frozenset(filter(None, state.cells)), state.rules
