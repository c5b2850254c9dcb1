"""What one line of a file of moves holds: moves, a title that names a deal, a remark, or something unclear.

Nothing that could be a move is dropped in silence. It is read as a move, or else it is reported as `Unclear`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import filterfalse

from ..cards import Card
from .words import LONGEST_WORD, words_in

_PAIR = r"[1-8a-dh][1-8a-dhf](?:v[1-9a-d])?"
_MOVE = re.compile(rf"{_PAIR}|(?:10|[2-9atjqk])[cdhs]:[1-8a-dhf]", re.IGNORECASE)
_RUN_TOGETHER = re.compile(rf"(?:(?!h){_PAIR}){{2,}}", re.IGNORECASE)
_TOKEN = re.compile(r"((?:10|\w)[cdhs]:\w\b|[^\W_]+[♣♦♥♠]?)([.):\]])?", re.IGNORECASE)  # and a mark after it
_ARROW = re.compile(r"(?<![\w-])([1-8a-dh]) ?(?:-+>?|=?>|→| to ) ?([1-8a-dhf](?:v\w)?)(?![\w-])", re.IGNORECASE)
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\{[^{}]*\}|(?<!\S)//.*")
_LABEL = re.compile(r"(?=[^:]*[^\W\d_]{3})([^:]*):")
_LABEL_OF_MOVES = re.compile(r"\b(?:solution|moves?|steps?|game|play|answer|then)\b", re.IGNORECASE)
_LABEL_OF_ONE_MOVE = re.compile(r"\W*(?:move|step)\W*\d*\W*", re.IGNORECASE)
_RANGE = re.compile(r"^\W*\d+ ?- ?\d+ ?[:.)](?=\s)")  # `11-20:` before ten moves

_TITLE = re.compile(
    r"(?:\b(?:deal|game)(?:[ _-]*(?:no|nr|num|number|n°)\.?)?(?P<colon> *:)?[\s#=_-]*|^\W*(?:deal|game) *[,;] *|#)"
    r"(?P<number>\d{1,3}(?:[,. ]\d{3}){1,3}|\d{1,12})\b",
    re.IGNORECASE,
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_OR_TIME = (
    r"\b\d{4}([-/.])\d\d?\1\d\d?|\b\d\d?([-/.])\d\d?\2\d{4}\b|\b\d\d?:\d\d(?::\d\d)?\b"
    r"|(?<!\S)(?:\d\d?[/.](?:0?\d|1[0-2])|(?:0?\d|1[0-2])/\d\d?)[/.]\d\d(?![\w/.])"
    rf"|\b\d\d? {_MONTH}\b|\b{_MONTH} \d\d?\b"
)
_COUNT = (
    r"(?<![\d,.#])\b\d\d +(?:moves|steps|states|cards|tries|attempts|minutes|mins?|seconds|secs?|s)\b(?!:)"
    r"|\b(?:checked is|attempt|score|difficulty|rating|level|round|page|total|length):? *\d+\b(?:/\d+)?"
    r"|\bmoves: *\d+\s*$"
)
_ADDRESS = r"\b\w+://\S+|\b[\w.-]{1,64}@[\w.-]+"
_OTHER_NUMBERS = re.compile(f"{_DATE_OR_TIME}|{_COUNT}|{_ADDRESS}", re.IGNORECASE)  # these are plainly no moves
_OUR_SENTENCE = re.compile(r"\s*\d+\. \w(?P<target>\w)  (?P<card>(?:10|\w)[♣♦♥♠]) .*from .* to ")
_FC_SOLVE_SENTENCE = re.compile(
    r"\s*Move (?:a|(?P<count>[1-9]|1[0-3])) cards? from (?P<source>stack [0-7]|freecell [0-3]) "
    r"to (?P<target>stack [0-7]|freecell [0-3]|the foundations)\W*",
    re.IGNORECASE,
)
_PLACE_IN_WORDS = r"\b(?:col(?:umn)?|stack|pile|cascade|(?:free ?)?cell|foundation|home)s?\b"
_DIRECTION = re.compile(r"\b(?:to|on|onto|home)\b|>|→", re.IGNORECASE)


class Doubt(Enum):
    """How much speaks against passing over a line that is not understood."""

    HOLDS_MOVES = auto()
    GARBLED = auto()  # it is neither moves nor words
    MENTIONS_A_MOVE = auto()  # it is a sentence, and may be a remark


@dataclass(frozen=True)
class WrittenMove:
    line: int  # in the file, from 1
    word: str


@dataclass(frozen=True)
class Title:
    line: int
    deal: int


@dataclass(frozen=True)
class Unclear:
    line: int
    doubt: Doubt
    text: str  # names the cause and the remedy

    def refusal(self) -> ValueError:
        return ValueError(f"Line {self.line}: {self.text}")


@dataclass(frozen=True)
class Progress:
    """What the lines above have shown, on which the meaning of a number or a label depends."""

    moves: int = 0
    numbered: bool = False


LineEntry = WrittenMove | Title | Unclear


def entries_in(number: int, line: str, progress: Progress) -> list[LineEntry]:
    """Return what the line holds, in its order. A remark, a comment or a ruler holds nothing."""
    if not line.strip():
        return []
    if word := _sentence_as_move(line):
        return [WrittenMove(number, word)]
    text = _OTHER_NUMBERS.sub(" other ", line)  # a word, so that the line still reads as a sentence
    entries: list[LineEntry] = []
    start, in_comment = 0, False  # a comment may name the deal, but holds no moves
    for title in (*filterfalse(_is_first_move, _TITLE.finditer(text)), None):
        before, comment, _ = text[start : title.start() if title else None].partition("#")
        entries += [] if in_comment else _moves_in(number, before, progress, beside_title=bool(title or start))
        in_comment |= bool(comment)
        if title:
            entries.append(Title(number, int(re.sub(r"\D", "", title["number"]))))
            start = title.end()
    return entries


def is_numbered(line: str) -> bool:
    """Return whether a line of moves begins with a move's number, as `1. 5a` and `12. 5a` do, but not `12. 5a.`."""
    return bool(re.match(r"\W*(?:1[.):\]]|1\W+\w\w|\d+[.):\]]\s+\w+(?![\w.]))", line))


def _is_first_move(title: re.Match[str]) -> bool:
    """Return whether the number is that of `My game: 53 62`, and so names no deal."""
    following = title.string[title.start("number") : title.end() + LONGEST_WORD].split()[:2]
    return bool(title["colon"]) and "#" not in title[0] and [*map(bool, map(_MOVE.fullmatch, following))] == [True] * 2


def _sentence_as_move(line: str) -> str | None:
    """Return the move of a line that `solve` or Freecell Solver has printed."""
    if ours := _OUR_SENTENCE.match(line):
        return f"{Card.parse(ours['card'])}:{ours['target']}"
    if theirs := _FC_SOLVE_SENTENCE.fullmatch(line):
        source, target = (_fc_solve_place(theirs[place].lower()) for place in ("source", "target"))
        return source + target + (f"v{int(theirs['count'] or 1):x}" if (source + target).isdecimal() else "")
    return None


def _fc_solve_place(words: str) -> str:
    """Freecell Solver counts its stacks and its free cells from 0."""
    kind, number = words.split()
    return "h" if kind == "the" else ("12345678" if kind == "stack" else "abcd")[int(number)]


def _moves_in(number: int, text: str, progress: Progress, beside_title: bool) -> list[LineEntry]:
    body = _ASIDE.sub(lambda aside: " " if _is_plain_remark(aside[0]) else aside[0], _RANGE.sub("", text))
    tokens = list(_tokens(_ARROW.sub(r"\1\2", _without_label(body, progress)), progress))
    # `1941` above the moves is a heading, and `(53)` beside a title may be their count.
    is_lone_number = len(tokens) == 1 and tokens[0].isdecimal()
    may_be_no_move = is_lone_number and (beside_title or (len(tokens[0]) > 2 and not progress.moves))
    if tokens and all(map(_split, tokens)) and not may_be_no_move:
        return [WrittenMove(number, word) for token in tokens for word in _split(token)]
    return [Unclear(number, *doubt)] if (doubt := _doubt_about(text, tokens, beside_title)) else []


def _without_label(text: str, progress: Progress) -> str:
    """Return the moves of `Solution: 5a 5b` or `Move 3: 5a`. Any other label stays, to be judged with its line."""
    if not (label := _LABEL.match(text)):
        return text
    rest = text[label.end() :]
    tokens = [match[1] for match in _TOKEN.finditer(rest)]
    if _LABEL_OF_ONE_MOVE.fullmatch(label[1]) and all(map(_split, tokens)):
        return rest
    is_clean = not any(_is_surely_a_move(match[1]) for match in _TOKEN.finditer(label[1]))
    is_of_moves = _LABEL_OF_MOVES.search(label[1]) or (not progress.moves and len(tokens) > 4)
    return rest if is_clean and is_of_moves and sum(bool(_split(token)) for token in tokens) > 1 else text


def _tokens(text: str, progress: Progress) -> Iterator[str]:
    """Yield the words of the line, without the numbers of the moves. `53.` is a number only among numbered moves."""
    numbered, after_number, moves = progress.numbered or is_numbered(text), False, progress.moves
    matches = list(_TOKEN.finditer(text))
    has_marked_numbers = any(match[2] for match in matches[:-1])
    if numbered and not has_marked_numbers and len(matches) > 1 and matches[0][1] == str(moves + 1):
        del matches[0]  # a spreadsheet's first column
    for match in matches:
        token, mark = match[1], match[2]
        may_be_number = numbered and mark and token.isdecimal() and not after_number
        # At the end of a line it may be a move and a full stop, or a number whose move has wrapped to the next line.
        after_number = bool(may_be_number) and (match is not matches[-1] or token == str(moves + 1))
        if not after_number:
            moves += 1
            yield token


def _split(token: str) -> list[str]:
    """Return the move that the token is, or the moves that were run together in it, or none."""
    if _MOVE.fullmatch(token):
        return [token]
    is_name = token.isalpha() and token.istitle()  # such as Chad
    return re.findall(_PAIR, token, re.IGNORECASE) if _RUN_TOGETHER.fullmatch(token) and not is_name else []


def _is_surely_a_move(token: str) -> bool:
    """Return whether it looks like moves, even with a slip in it, and unlike a number or a word."""
    begins_as_moves = _split(token) or _RUN_TOGETHER.match(token)
    return bool(begins_as_moves) and not token.isdecimal() and not token.isalpha()


def _is_word(token: str) -> bool:
    return token.isalpha() and (len(token) > 2 or not token.isascii()) and not _split(token)


def _is_plain_remark(text: str) -> bool:
    tokens = [match[1] for match in _TOKEN.finditer(text)]
    return any(map(_is_word, tokens)) and not any(map(_split, tokens))


def _doubt_about(text: str, tokens: list[str], beside_title: bool) -> tuple[Doubt, str] | None:
    """Return why a line that is not all moves cannot be passed over, or None if it is a remark."""
    moves = [bool(_MOVE.fullmatch(token) and not (token.isalpha() and token.istitle())) for token in tokens]
    sure = list(map(_is_surely_a_move, tokens))
    if foreign := next((token[:LONGEST_WORD] for token in tokens if not _split(token)), None):
        fault = f"{foreign!r} is not a move: write two places, such as 35, 2h or a4, or put # before a remark."
        adjacent = any(all(moves[n : n + 2]) and any(sure[n : n + 2]) for n in range(len(tokens) - 1))
        run_together = any(is_sure and not is_move for is_sure, is_move in zip(sure, moves, strict=True))
        if 2 * sum(moves) > len(tokens) or adjacent or run_together:
            return Doubt.HOLDS_MOVES, fault
        if not any(map(_is_word, tokens)) and (any(sure) or not beside_title):  # a title may bear initials
            return (Doubt.HOLDS_MOVES if any(sure) else Doubt.GARBLED), fault
    if any(moves) or _describes_a_move(text):
        remedy = "Write moves as two places, such as 35 or 2h, on lines of their own, and put # before a remark."
        return Doubt.MENTIONS_A_MOVE, f"I can't tell whether this line is a remark or a move. {remedy}"
    return None


def _describes_a_move(text: str) -> bool:
    """Return whether it is a sentence such as `Jack of spades to a free cell` or `Column 3 to column 5`."""
    if not _DIRECTION.search(text):
        return False
    cards = sum(bool(word.card) and not word.text.islower() or " of " in word.text for word in words_in(text))
    places = len(re.findall(_PLACE_IN_WORDS, text, re.IGNORECASE)) + len(re.findall(r"\b[1-8]\b", text))
    return cards + places > 1
