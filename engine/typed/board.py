"""A typed board, checked to hold each card once."""

from collections.abc import Iterator

from ..board_text import Cells, Columns
from ..cards import DECK, Card, names
from .lines import Line, lines_of
from .shape import columns_of
from .words import LONGEST_WORD, plain_lines

Parts = tuple[Columns, Cells, tuple[int, ...]]  # the columns, the free cells and the foundations


def parse(text: str) -> Parts:
    return parts_of(lines_of(plain_lines(text)))


def parts_of(lines: list[Line]) -> Parts:
    board = [line for line in lines if line.kind in ("foundations", "cells", "cards")]
    for line in board:
        _refuse_foreign_words(line)
    _refuse_wrong_cards(board, [line for line in lines if line.kind == "prose"])
    tops = [card for line in board if line.kind == "foundations" for card in line.cards]
    foundations = tuple(max((card.rank for card in tops if card.suit == suit), default=0) for suit in range(4))
    columns = columns_of(lines)
    return (*columns, *[()] * (8 - len(columns))), _cells([line for line in board if line.kind == "cells"]), foundations


def _refuse_foreign_words(line: Line) -> None:
    for word in line.words:
        if word.foreign and line.kind == "foundations":
            raise line.refusal(f"{word.text[:LONGEST_WORD]!r} is not a foundation: write its top card, as 2H or H-2.")
        if word.foreign:
            raise line.refusal(
                f"{word.text[:LONGEST_WORD]!r} is not a card: write a rank (A, 2-10, J, Q, K) and a suit (C, D, H, S), "
                "or put # before a remark."
            )


def _refuse_wrong_cards(board: list[Line], prose: list[Line]) -> None:
    written = [(card, line) for line in board for card in _cards(line)]
    missing = sorted(set(DECK) - {card for card, _ in written})
    for line in prose if missing else ():
        among_the_cards = board and board[0].number < line.number < board[-1].number
        if set(line.cards) & set(missing) or (among_the_cards and len(line.words) > 1):
            _refuse_foreign_words(line)  # it was no title, then
    if not written:
        raise ValueError("There is no board here: write eight lines of cards, such as 'JD KD 2S 4C'.")
    seen: dict[Card, Line] = {}
    for card, line in written:
        if card in seen and len(seen) == 52 and len(written) >= 2 * 52:
            raise line.refusal("a second board begins here. Give one board at a time.")
        if card in seen:
            # A doubled card is mostly a slip for the one card that is not written anywhere.
            remedy = f"Should one of them be {names(missing)}?" if len(missing) == 1 else f"Remove one {card.name}."
            raise line.refusal(f"{card.name} is already on line {seen[card].number}. {remedy}")
        seen[card] = line
    if missing:
        raise ValueError(f"The board lacks {names(missing)}: add what is missing to its column, or after 'Home:'.")


def _cards(line: Line) -> Iterator[Card]:
    """A foundation's top card stands for those beneath it too."""
    if line.kind != "foundations":
        return iter(line.cards)
    return (card for card in DECK if any(top.suit == card.suit and top.rank >= card.rank for top in line.cards))


def _cells(lines: list[Line]) -> Cells:
    cells: list[Card | None] = []
    for line in lines:
        fields = line.fields()
        cells += fields[:4] if fields and not any(fields[4:]) else [word.card for word in line.words]
        if len(cells) > 4:
            raise line.refusal(f"there are {len(cells)} free cells here, and FreeCell has four. Remove the others.")
    return (*cells, *[None] * (4 - len(cells)))
