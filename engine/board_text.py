"""The board text of Freecell Solver, as it is written here. `typed/` reads it as people write it."""

from .cards import DECK, RANKS, SUITS, Card

Columns = tuple[tuple[Card, ...], ...]
Cells = tuple[Card | None, ...]
_WRITTEN = {str(card): card for card in DECK}


def write(columns: Columns, cells: Cells, foundations: tuple[int, ...]) -> str:
    home = [f"{suit}-{('0' + RANKS)[foundations[SUITS.index(suit)]]}" for suit in "HCDS"]
    lines = [["Foundations:", *home], ["Freecells:", *(str(card or "-") for card in cells)]]
    lines += [[":", *map(str, column)] for column in columns]
    return "\n".join(" ".join(line) for line in lines)


def parse_written(text: str) -> tuple[Columns, Cells, tuple[int, ...]]:
    """Read what `write` has written, and nothing else. That is many times quicker than reading a typed board."""
    try:
        home, cells, *columns = (line.split()[1:] for line in text.splitlines())
        ranks = {word[0]: ("0" + RANKS).index(word[2:]) for word in home}
        return (
            tuple(tuple(map(_WRITTEN.__getitem__, column)) for column in columns),
            tuple(None if word == "-" else _WRITTEN[word] for word in cells),
            tuple(ranks[suit] for suit in SUITS),
        )
    except KeyError as error:
        raise ValueError(f"{error} has no place in a board.") from None
