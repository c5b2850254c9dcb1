"""A file of moves, parted into its boards and its other lines. That takes care, since `2h` is a card and a move."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .board import Parts, parts_of
from .lines import LONGEST_COLUMN, LONGEST_LINE, Line, lines_of
from .move_lines import Doubt, LineEntry, Progress, Unclear, WrittenMove, entries_in, is_numbered
from .words import plain_lines

_MAY_BE_FOUNDATIONS = re.compile(r"found|home|goal|[CDHS]-", re.IGNORECASE)  # a quick test, before the slow one


@dataclass(frozen=True)
class WrittenBoard:
    line: int  # in the file, from 1
    parts: Parts


Entry = LineEntry | WrittenBoard


def entries_of(text: str) -> Iterator[Entry]:
    """Yield what the text holds, in its order. The first board may take any form; a later one has its foundations."""
    lines = plain_lines(text)
    first, index = _board_from(lines, 0)
    if first:
        yield first
    progress = Progress()
    while index < len(lines):
        if _begins_board(lines, index):
            written, end = _board_from(lines, index)
            if written:
                yield written
                index = end
                continue
        entries = entries_in(index + 1, lines[index], progress)
        yield from entries
        if moves := sum(isinstance(entry, WrittenMove) for entry in entries):
            progress = Progress(progress.moves + moves, progress.numbered or is_numbered(lines[index]))
        index += 1


def _board_from(lines: list[str], start: int) -> tuple[WrittenBoard | None, int]:
    """Return the board that follows before any move, and the index of the line after it; or else None and `start`."""
    ends = list(_possible_ends(lines, start))
    last_cards = next((index for index in reversed(range(start, ends[-1])) if _is_only_cards(lines[index])), None)
    if last_cards is None:
        return None, start
    faults = []
    # The board most likely takes in the last line that can only be cards, but that may be moves with a slip in them.
    for end in sorted(ends, key=lambda end: end <= last_cards):
        try:
            board = lines_of(lines[start:end], start + 1)
            parts = parts_of(board)
        except ValueError as fault:
            faults.append(fault)
        else:
            numbers = [line.number for line in board if line.kind not in ("prose", "blank")]
            return WrittenBoard(numbers[0], parts), numbers[-1]
    raise faults[0]


def _possible_ends(lines: list[str], start: int) -> Iterator[int]:
    """Yield each line that could be moves, up to one that can be no part of this board."""
    has_foundations, ambiguous = False, 0
    for index in range(start, len(lines)):
        if has_foundations and _begins_board(lines, index):
            yield index
            if lines[index].lstrip().startswith("Foundations:") or _kinds(lines[index]) == ["cells", "foundations"]:
                return
        elif _holds_moves(lines[index]):
            yield index
            ambiguous += 1
            if not _could_be_cards(lines[index]) or ambiguous > 2 * LONGEST_COLUMN:
                return
        has_foundations = has_foundations or _is_foundations(lines[index])
    yield len(lines)


def _begins_board(lines: list[str], index: int) -> bool:
    """Return whether the line gives the foundations, or gives the free cells just above them."""
    if _is_foundations(lines[index]):
        return True
    return any(map(_is_foundations, lines[index + 1 : index + 2])) and _kinds(lines[index]) == ["cells"]


def _is_foundations(line: str) -> bool:
    return bool(_MAY_BE_FOUNDATIONS.search(line)) and "foundations" in _kinds(line)


def _holds_moves(line: str) -> bool:
    return any(
        isinstance(entry, WrittenMove) or (isinstance(entry, Unclear) and entry.doubt is Doubt.HOLDS_MOVES)
        for entry in entries_in(0, line, Progress())
    )


def _could_be_cards(line: str) -> bool:
    """A number alone could be a board's title, or the label of a column."""
    parts = _as_board_line(line)
    is_of_cards = all(part.kind != "prose" and not any(word.foreign for word in part.words) for part in parts)
    return (bool(parts) and is_of_cards) or _kinds(line) == ["header"] or line.strip().isdecimal()


def _is_only_cards(line: str) -> bool:
    """Return whether the line belongs to a board, and could not be one of moves."""
    parts = [part for part in _as_board_line(line) if part.kind != "prose"]
    if any(part.kind == "foundations" for part in parts):
        return True
    has_cards = any(len(part.cards) > 1 for part in parts)
    return has_cards and not any(isinstance(entry, WrittenMove) for entry in entries_in(0, line, Progress()))


def _kinds(line: str) -> list[str]:
    return [part.kind for part in _as_board_line(line)]


def _as_board_line(line: str) -> list[Line]:
    return lines_of([line]) if len(line) <= LONGEST_LINE else []
