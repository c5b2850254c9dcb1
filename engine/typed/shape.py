"""Whether the lines of cards are columns or rows. They are columns unless their shape shows otherwise."""

from itertools import pairwise, zip_longest
from statistics import median

from ..cards import Card, counted
from .lines import Line

Columns = list[tuple[Card, ...]]
Grid = list[list[Card | None]]  # a list of places for each line
DEALT_COLUMNS = [6, 6, 6, 6, 7, 7, 7, 7]
DEALT_ROWS = [8, 8, 8, 8, 8, 8, 4]
CLEAR_LEAD = 3  # more pairs that run down the page than along it; chance seldom gives as many
MISALIGNED = 0.25  # of a column's width, that a card may be off its column, as `10D` is among `4D`s
AS_COLUMNS = "write eight lines, one for each column, with - for an empty one"


def columns_of(lines: list[Line]) -> Columns:
    piles = [line for line in lines if line.kind == "cards"]
    if not piles:
        return []
    header = next((line for line in lines if line.kind == "header" and line.number < piles[0].number), None)
    # A colon alone may begin each row of a deal, as it begins each of Freecell Solver's columns.
    is_a_deal_in_rows = [len(line.cards) for line in piles] == DEALT_ROWS and not _could_be_columns(piles)
    said = {line.direction for line in piles if line.label or not is_a_deal_in_rows}
    if "column" not in said and sorted(len(line.cards) for line in piles) != DEALT_COLUMNS:
        grid = _grid(piles, header)
        if header or "row" in said or _lie_as_rows(piles, grid):
            return _from_rows(piles, grid)
    return _from_columns(piles, lines)


def _grid(piles: list[Line], header: Line | None) -> Grid:
    """Return each card in its place: by the separators, or by how the cards line up, or else one after another."""
    fields = [line.fields() for line in piles]
    if any(fields) and all(row or len(line.words) == 1 for row, line in zip(fields, piles, strict=True)):
        grid = [row or [line.words[0].card] for row, line in zip(fields, piles, strict=True)]
    else:
        grid = _lined_up(piles, header) or [[word.card for word in line.words] for line in piles]
    while any(any(row[8:]) for row in grid) and not any(row[0] for row in grid if row):  # a margin
        grid = [row[1:] for row in grid]
    return grid


def _lined_up(piles: list[Line], header: Line | None) -> Grid | None:
    top = [word.middle for word in (header or piles[0]).words]
    if len(top) == 8:
        places = top
    else:  # some column is empty
        steps = [right.middle - left.middle for line in piles for left, right in pairwise(line.words)]
        if not steps or not top:
            return None
        pitch = median(step for step in steps if step < 1.5 * min(steps))
        first = top[0] - pitch * min(top[0] // pitch, max(0, 7 - round((top[-1] - top[0]) / pitch)))
        places = [first + pitch * column for column in range(8)]
    grid = []
    for line in piles:
        row: list[Card | None] = []
        for word in line.words:
            column = min(range(8), key=lambda column: abs(places[column] - word.middle))
            if abs(places[column] - word.middle) > MISALIGNED * (places[1] - places[0]) or column < len(row):
                return None
            row += [*[None] * (column - len(row)), word.card]
        grid.append(row)
    # Blanks at the end of a line are empty places only where the table is seen to leave blanks for those.
    if (header and "--" in header.text) or _skips_a_place(grid[0]):
        return [row + [None] * (8 - len(row)) for row in grid]
    return grid


def _lie_as_rows(piles: list[Line], grid: Grid) -> bool:
    """Return True if the shape shows that the lines are rows, and raise ValueError if it only suggests so."""
    lengths = [len(line.cards) for line in piles]
    if lengths == DEALT_ROWS:
        return True
    if not all(lengths) or lengths[0] > 8 or lengths != sorted(lengths, reverse=True):
        return False
    hangs = _hangs_from_the_top(grid)
    padded = hangs and all(len(row) == 8 for row in grid) and lengths[-1] < 8
    if (hangs and _has_gaps(grid)) or (padded and any(word.empty for line in piles for word in line.words)):
        return True
    if len(piles) > 8:
        likely = padded or lengths[0] == lengths[2]
    elif len(piles) > 1 and not _could_be_columns(piles):
        likely = True
    elif len(piles) < 8 and padded:
        likely = len(piles) == 1 or not grid[0][0] or _runs_down(piles) >= 0
    else:
        likely = _runs_down(piles) >= (CLEAR_LEAD if len(piles) < 8 else 2 * CLEAR_LEAD)
    if likely and not padded:
        raise _unclear_rows(piles[0])
    return likely


def _unclear_rows(line: Line) -> ValueError:
    return line.refusal(
        "these lines look like rows, but do not show which columns are short. "
        "Write - where a column has no card, or begin each line with a colon if the lines are columns."
    )


def _has_gaps(grid: Grid) -> bool:
    """Return whether a column is shorter than one to its right. An empty one counts only if all eight show."""
    rows = [[card for card, head in zip(row, grid[0], strict=False) if head] for row in grid]
    if len(grid[0]) == 8 and _skips_a_place(grid[0]):
        return True
    return any(not left and right for row in rows for left, right in pairwise(row))


def _skips_a_place(row: list[Card | None]) -> bool:
    places = [place for place, card in enumerate(row) if card]
    return any(right - left > 1 for left, right in pairwise(places))


def _hangs_from_the_top(grid: Grid) -> bool:
    narrow = not any(any(row[8:]) for row in grid)
    return narrow and all(above or not below for rows in pairwise(grid) for above, below in zip_longest(*rows))


def _could_be_columns(piles: list[Line]) -> bool:
    """Four columns are dealt seven cards and four six. Any further card was played there, so it makes a run."""
    dealt = sorted(map(_least_dealt, piles), reverse=True)
    return all(cards <= most for cards, most in zip(dealt, DEALT_COLUMNS[::-1], strict=False))


def _least_dealt(line: Line) -> int:
    breaks = [depth for depth, (lower, upper) in enumerate(pairwise(line.cards), 2) if not upper.goes_on(lower)]
    return max(breaks, default=0)


def _runs_down(piles: list[Line]) -> int:
    """Return how many more cards go on one that is about above them than on the one before them."""
    along = sum(upper.goes_on(lower) for line in piles for lower, upper in pairwise(line.cards))
    down = sum(
        any(card.goes_on(base) for base in above.cards[place : place + 1 + len(above.cards) - len(below.cards)])
        for above, below in pairwise(piles)
        for place, card in enumerate(below.cards)
    )
    return down - along


def _from_rows(piles: list[Line], grid: Grid) -> Columns:
    if [len(line.cards) for line in piles] == DEALT_ROWS and not _hangs_from_the_top(grid):
        grid = [list(line.cards) for line in piles]
    places_are_kept = _has_gaps(grid) or [len(line.cards) for line in piles] == DEALT_ROWS
    for number, (line, row) in enumerate(zip(piles, grid, strict=True)):
        if any(row[8:]):
            raise line.refusal("this row has more than eight places. Remove the others.")
        if len(row) < 8 and not places_are_kept:
            raise _unclear_rows(line)
        if not _hangs_from_the_top(grid[max(0, number - 1) : number + 1]):
            raise line.refusal("a card in this row has none above it. Line the rows up, with - where there is no card.")
    return [tuple(filter(None, column)) for column in zip_longest(*grid)][:8]


def _from_columns(piles: list[Line], lines: list[Line]) -> Columns:
    for line in piles:
        if any(left.empty and right.card for left, right in pairwise(line.words[1:])):
            raise line.refusal(f"there is an empty place among the cards. Line the rows up, or {AS_COLUMNS}.")
    if len(piles) > 8:
        raise piles[8].refusal(
            "this is a ninth column, and FreeCell has eight. "
            "Write 'Freecells:' before the cards in the free cells and 'Home:' before those at home, or join two lines."
        )
    if len(piles) < 8 and sum(len(line.cards) for line in piles) == 52:
        raise ValueError(
            f"All 52 cards stand in {counted(len(piles), 'line')}, so I can't tell where the columns end: {AS_COLUMNS}."
        )
    if places := _numbered(piles):
        return [places.get(place, ()) for place in range(8)]
    if len(piles) < 8:
        _refuse_a_lost_column(piles, lines)
    return [line.cards for line in piles]


def _numbered(piles: list[Line]) -> dict[int, tuple[Card, ...]]:
    """Return the columns by the numbers or letters of their lines, if they all have one."""
    labels = [(line.label or "").lower() for line in piles]
    if not all(labels):
        return {}
    names = "01234567" if "0" in labels else "12345678" if labels[0].isdecimal() else "abcdefgh"
    places: dict[int, tuple[Card, ...]] = {}
    for line, label in zip(piles, labels, strict=True):
        if label not in list(names) or names.index(label) in places:
            raise line.refusal(f"I can't place column {label}. Number the columns from 1 to 8, each once.")
        places[names.index(label)] = line.cards
    return places


def _refuse_a_lost_column(piles: list[Line], lines: list[Line]) -> None:
    """An endgame may leave its empty columns out, but not in a way that leaves the others' numbers in doubt."""
    between = [line for line in lines if piles[0].number < line.number < piles[-1].number and line.kind != "cards"]
    spacing = [[gap for gap in between if above.number < gap.number < below.number] for above, below in pairwise(piles)]
    marks_its_gaps = not all(line.cards for line in piles)
    if between and not marks_its_gaps and (len(set(map(len, spacing))) > 1 or len(piles) + len(between) == 8):
        raise max(spacing, key=len)[-1].refusal(
            "this line has no cards, and may be an empty column. Write - on it if it is one, or else remove it."
        )
    overlong = [line for line in piles if _least_dealt(line) > max(DEALT_COLUMNS)]
    if len(piles) == 7 and len(overlong) == 1 and len(overlong[0].cards) > 9 and not overlong[0].direction:
        raise overlong[0].refusal(f"this looks like two columns on one line: {AS_COLUMNS}.")
