"""What each line of a typed board is."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from ..cards import Card
from .words import Word, foundation_words, words_in

Kind = Literal["foundations", "cells", "cards", "header", "blank", "prose"]
Direction = Literal["column", "row"]

LONGEST_COLUMN = 19  # cards: seven dealt, and a run from a queen to an ace on them
LONGEST_LINE = 2000  # comments aside; so a wrong file is refused at once
_HEADINGS = (
    r"(?P<foundations>foundations?(?: piles)?|founds?|home(?: ?cells?|s)?|goals?)"
    r"|(?P<cells>free[- ]?cells?|fc|cells?|free|reserves?)"
)
_HEADING = re.compile(rf"[\s,;|*]*(?:{_HEADINGS})\b\**(?P<colon> *[:=]\**)?", re.IGNORECASE)
_SECOND_HEADING = re.compile(rf"(?<!free)(?<!home)[\s,;|](?:{_HEADINGS}) *:", re.IGNORECASE)
_NOUN = r"(?:(?P<column>col(?:umn)?|c(?=\d *[:.)])|pile|stack|cascade|tableau)|(?P<row>row|r(?=\d))|line)"
_LABEL = re.compile(
    rf"[\s,;|]*(?:(?:{_NOUN}\.?[ _]*|[(\[])?(?P<number>\d\d?(?![\w♣♦♥♠]| (?:of|[cdhs♣♦♥♠])(?!\w))|[a-h](?=[:.)]))"
    r"(?:[\])]? *[:.)\]=]| -(?= ))?|(?:(?:col(?:umn)?|pile|stack|cascade|tableau) *)?(?P<colon>:))",
    re.IGNORECASE,
)
_SECTION = re.compile(r"\W*(columns|cascades|tableau|piles|stacks|rows)\W*", re.IGNORECASE)
_RULER = re.compile(r"[-=_~*+:|\s]*")
_FC_SOLVE_TOP = re.compile(r"(?P<cells>[^:]{0,40}?)(?P<foundations>(?: ?\b[CDHS]-(?:10|\w)){4})\s*", re.IGNORECASE)
_FC_SOLVE_CELLS = re.compile(r"(?: {4}|  \w\w| 10\w){0,4}")  # four wide, an empty one as blanks
_DELIMITER = re.compile(r"[,;\t|]")


@dataclass(frozen=True)
class Line:
    number: int  # in the file, from 1
    kind: Kind
    text: str = ""  # its label is blanked out, so that the words keep their places
    words: list[Word] = field(default_factory=list)
    label: str | None = None  # `3` of `Column 3:`
    direction: Direction | None = None  # if the line says which it is

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(word.card for word in self.words if word.card)

    def fields(self) -> list[Card | None] | None:
        """Return the line as a spreadsheet's row, with None for an empty cell, or None if it is no such row."""
        text = self.text.strip(" ")
        if text.startswith("|") and text.endswith("|") and not self.label:  # a table's frame
            text = text[1:-1]
        cells = [words_in(cell) for cell in _DELIMITER.split(text)]
        if len(cells) == 1 or max(map(len, cells)) > 1:
            return None
        return [cell[0].card if cell else None for cell in cells[bool(self.label and not cells[0]) :]]

    def refusal(self, text: str) -> ValueError:
        return ValueError(f"Line {self.number}: {text}")


def lines_of(texts: list[str], first_line: int = 1) -> list[Line]:
    lines: list[Line] = []
    for number, text in enumerate(texts, first_line):
        body, comment, _ = re.sub(r"(?i)\b(col|column) #", r"\1  ", text).partition("#")
        if len(body.rstrip(" \t,;")) > LONGEST_LINE:
            raise ValueError(f"Line {number}: this is far more text than a board. Give one board of ten lines.")
        if body.strip():
            lines += _parts(number, body[:LONGEST_LINE].rstrip(" "))
        elif not comment:
            lines.append(Line(number, "blank"))
    lines = _under_their_labels(lines)
    numbered = [line for line in lines if line.kind == "cards" and line.label]
    if len(numbered) == 1 and not numbered[0].words and not numbered[0].direction:  # a title: "42"
        return [replace(line, kind="prose") if line is numbered[0] else line for line in lines]
    return lines


def _parts(number: int, text: str) -> Iterator[Line]:
    """The free cells and the foundations may share a line, and so may all eight columns if something parts them."""
    if (heading := _HEADING.match(text)) and (second := _SECOND_HEADING.search(text, heading.end())):
        yield _line(number, text[: second.start()])
        yield _line(number, text[second.start() :])
    elif not heading and (top := _FC_SOLVE_TOP.fullmatch(text)):
        yield _line(number, f"Cells: {top['cells']}")
        yield _line(number, f"Foundations: {top['foundations']}")
    elif columns := _eight_columns(text):
        yield from (_line(number, f": {column}") for column in columns)
    else:
        yield _line(number, text)


def _eight_columns(text: str) -> list[str]:
    for divider in ("/", "|", ";", "]", ",", "\t"):
        parts = text.strip(f" {divider}").split(divider)
        # Eight single cards are a row.
        if len(parts) == 8 and sum(bool(word.card) for word in words_in(text)) > LONGEST_COLUMN:
            return parts
    return []


def _line(number: int, text: str) -> Line:
    words = words_in(text)
    if heading := _HEADING.match(text):
        body = text[heading.end() :].rstrip()
        if heading["cells"] and _FC_SOLVE_CELLS.fullmatch(body):
            body = " ".join(body[start : start + 4].strip() or "-" for start in range(0, len(body), 4))
        line = Line(number, "cells", body, words_in(body), heading[0])
        if heading["foundations"]:
            line = replace(line, kind="foundations", words=foundation_words(body))
        if not line.words and not heading["colon"]:
            return Line(number, "prose", text, words)  # a title: "FreeCell"
        if not _is_prose(line.words) or (heading["colon"] and heading["foundations"] and re.search(r"\b[CDHS]-", body)):
            return line
    if header := _header(text):
        return Line(number, "header", text, header)
    if (label := _LABEL.match(text)) and not (label["colon"] and "--" in text and "|" in text):
        body = " " * label.end() + text[label.end() :]
        direction: Direction | None = "column" if label["column"] or label["colon"] else "row" if label["row"] else None
        line = Line(number, "cards", body, words_in(body), label["number"], direction)
        if not _is_prose(line.words) or label["colon"]:
            return line
    if len(words) == 1 and words[0].empty and not re.search(r"[-_*.]{3}", text):
        return Line(number, "cards", text, words, direction="column")
    if _RULER.fullmatch(text) or all(word.empty for word in words):
        return Line(number, "blank")
    return Line(number, "prose" if _is_prose(words) else "cards", text, words)


def _is_prose(words: list[Word]) -> bool:
    """A word or two of a title may look like a card: `Ad hoc`, `3D`. If one was a card, the board will lack it."""
    foreign, cards = sum(word.foreign for word in words), sum(bool(word.card) for word in words)
    return foreign > cards or foreign == cards == 1


def _header(text: str) -> list[Word]:
    """Return the eight column heads that stand over rows: numbers, letters or Freecell Solver's dashes."""
    heads = list(re.finditer(r"(?i)(?:(?:col(?:umn)?|pile|c(?=\d))[ _]?)?(\w+|-+)", text))
    names = "".join(head[1] for head in heads[-8:]).upper()
    if len(heads) in (8, 9) and names in ("12345678", "01234567", "ABCDEFGH", "--" * 8):
        return [Word(head[0], sum(head.span()) / 2) for head in heads[-8:]]
    return []


def _under_their_labels(lines: list[Line]) -> list[Line]:
    """`Column 1:` may stand on a line of its own above its cards. So may `Cells:`, where that can mean no column."""
    sections = [line.number for line in lines if line.kind == "prose" and _SECTION.fullmatch(line.text)]
    joined: list[Line] = []
    last_section, begun = max(sections, default=0), False
    for line in lines:
        above = joined[-1] if joined else None
        if above and above.label and not above.words and line.cards and not line.label and not line.direction:
            if above.kind == "cards" and line.kind == "cards":
                joined[-1] = replace(line, label=above.label, direction=above.direction)
                continue
            if line.kind == "cards" and (begun or line.number < last_section):
                words = foundation_words(line.text) if above.kind == "foundations" else line.words
                joined[-1] = replace(above, number=line.number, text=line.text, words=words)
                continue
        begun |= line.kind == "cards"
        joined.append(line)
    return joined
