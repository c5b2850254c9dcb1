"""The board text of Freecell Solver, read leniently and written strictly."""

import re

from .cards import DECK, RANKS, SUITS, Card, names, plain_spelling

Columns = tuple[tuple[Card, ...], ...]
Cells = tuple[Card | None, ...]
_HEADING = re.compile(r"(foundations?|founds?|free ?cells?|fc)\s*:", re.IGNORECASE)
_SEPARATORS = re.compile(r"""[\s,;"]+""")
_CARD = re.compile(f"[{RANKS}][{SUITS}]")
_WRITTEN = {str(card): card for card in DECK}
_RULER = re.compile(r"[-=]{5,}")


def write(columns: Columns, cells: Cells, foundations: tuple[int, ...]) -> str:
    home = [f"{suit}-{('0' + RANKS)[foundations[SUITS.index(suit)]]}" for suit in "HCDS"]
    lines = [["Foundations:", *home], ["Freecells:", *(str(card or "-") for card in cells)]]
    lines += [[":", *map(str, column)] for column in columns]
    return "\n".join(" ".join(line) for line in lines)


def parse_written(text: str) -> tuple[Columns, Cells, tuple[int, ...]]:
    """The reverse of `write`, and no more. It is many times quicker than `parse`."""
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


def parse(text: str) -> tuple[Columns, Cells, tuple[int, ...]]:
    columns: list[tuple[Card, ...]] = []
    cells: Cells = (None,) * 4
    foundations: tuple[int, ...] = (0,) * 4
    line_of: dict[Card, int] = {}
    for number, raw in enumerate(text.lstrip("\ufeff").splitlines(), 1):
        line = raw.partition("#")[0].strip().lstrip(',;"')
        heading = _HEADING.match(line)
        body = line[heading.end() :] if heading else line.removeprefix(":")
        words = [word for word in _SEPARATORS.split(body) if word]
        if not heading and not line.startswith(":") and _is_no_column(words, at_the_top=not line_of):
            continue
        try:
            if heading and heading[1].lower().startswith("found"):
                foundations = _foundations(words)
                cards = [card for card in DECK if card.rank <= foundations[card.suit]]
            elif heading:
                cells = _cells(body, words)
                cards = list(filter(None, cells))
            elif len(columns) == 8:
                raise ValueError("this is a ninth column, and FreeCell has eight. Join or remove a line.")
            else:
                cards = [Card.parse(word) for word in words]
                columns.append(tuple(cards))
            for card in cards:
                if card in line_of:
                    raise ValueError(f"{card.name} is already on line {line_of[card]}.{_absent(text, card)}")
                line_of[card] = number
        except ValueError as error:
            raise ValueError(f"Line {number}: {error}") from None
    if not line_of:
        raise ValueError("There is no board here: write eight lines of cards, such as 'JD KD 2S 4C'.")
    if missing := [card for card in DECK if card not in line_of]:
        raise ValueError(f"The board lacks {names(missing)}: add what is missing to its column.")
    return (*columns, *[()] * (8 - len(columns))), cells, foundations


def _is_no_column(words: list[str], at_the_top: bool) -> bool:
    """A blank line, a ruler, or a title above the board."""
    cards = sum(bool(_CARD.fullmatch(plain_spelling(word))) for word in words)
    return all(map(_RULER.fullmatch, words)) or (at_the_top and cards * 2 < len(words))


def _absent(text: str, doubled: Card) -> str:
    """A doubled card is mostly a slip for the one card that is not written anywhere."""
    written = set(_SEPARATORS.split(plain_spelling(text.replace(":", " "))))
    home = dict(word.split("-") for word in written if re.fullmatch(f"[{SUITS}]-[{RANKS}]", word))
    absent = [
        card
        for card in DECK
        if str(card) not in written and card.rank > RANKS.find(home.get(SUITS[card.suit], "0")) + 1
    ]
    return f" Should one of them be {names(absent)}?" if len(absent) == 1 else f" Remove one {doubled.name}."


def _foundations(words: list[str]) -> tuple[int, ...]:
    ranks = [0] * 4
    for word in words:
        match = re.fullmatch(f"([{SUITS}])-([0{RANKS}])", plain_spelling(word))
        if not match:
            raise ValueError(f"{word!r} is not a foundation: write the suit and its top rank, such as H-2 or C-0.")
        ranks[SUITS.index(match[1])] = RANKS.find(match[2]) + 1
    return tuple(ranks)


def _cells(body: str, words: list[str]) -> Cells:
    # fc-solve shows an empty cell as blanks, in fields four wide.
    if re.fullmatch(r"(  \w\w| {4})* *", body) and len(body.rstrip()) <= 16:
        words = [body[start : start + 4].strip() or "-" for start in range(0, 16, 4)]
    if len(words) > 4:
        raise ValueError(f"there are {len(words)} free cells here, and FreeCell has four. Remove the others.")
    return (*(None if word in ("-", "*") else Card.parse(word) for word in words), *[None] * (4 - len(words)))
