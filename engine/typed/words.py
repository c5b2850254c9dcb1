"""The words of a typed board: cards, empty places and foundations, however they are spelled."""

import re
import unicodedata
from typing import NamedTuple

from ..cards import RANKS, SIGNS, SUIT_NAMES, SUITS, Card

LONGEST_WORD = 20  # characters of a faulty word that a message repeats
MOST_LINES = 20_000  # a long solution with a board after each move has half as many
_ALL_SIGNS = SIGNS + "♧♢♡♤"
_PLAIN = (
    dict.fromkeys(map(ord, "‐‑‒–—―−"), "-")
    | dict.fromkeys(map(ord, "\"'`“”„‘’«»"), " ")
    | dict.fromkeys(map(ord, "\ufe0e\ufe0f\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\x1a"), None)
    | {ord("❤"): "♥"}
)
_RANK_OF = {"ACE": 1, "JACK": 11, "QUEEN": 12, "KING": 13}
_RANK_OF |= {str(rank): rank for rank in range(14)} | {letter: rank for rank, letter in enumerate(RANKS, 1)}
_SUIT_OF = {sign: number % 4 for number, sign in enumerate(SUITS + _ALL_SIGNS)}
_RANK = "1[0-3]|[1-9]|ace|jack|queen|king|[ATJQK]"
_SUIT = f"{'?|'.join(SUIT_NAMES)}?|[{SUITS}{_ALL_SIGNS}]"
_RANK_FIRST = f"({_RANK})(?: of | )?({_SUIT})"
_ENDS = rf"(?![\w{_ALL_SIGNS}])"
_CARD = re.compile(_RANK_FIRST, re.IGNORECASE)
_WORD = re.compile(
    rf"(?P<cards>(?:{_RANK_FIRST})(?:[-/]?(?:{_RANK})(?:{_SUIT}))*){_ENDS}\.?"
    rf"|(?P<suit>{_SUIT})(?P<rank>{_RANK}){_ENDS}"
    rf"|(?P<empty>\[ *\]|\( *\)|(?:[-_.*·•]+|x{{1,2}}|0|empty|none|n/a){_ENDS})"
    r"|[^\s,;|\[\]()<>/→]+",
    re.IGNORECASE,
)
_FOUNDATION = re.compile(rf"(?<!\w)(?:({_SUIT}) *[-:=]? *(0|{_RANK}|-|none)|0(?:{_SUIT})){_ENDS}", re.IGNORECASE)
_QUOTING = re.compile(r"^ *(?:> ?)+|\[/?(?:code|quote|pre|font|size|color|spoiler)\b[^][]*\]|</?(?:pre|code|br|p) ?/?>")


class Word(NamedTuple):
    text: str
    middle: float  # characters into its line
    card: Card | None = None
    empty: bool = False  # it stands for a place with no card

    @property
    def foreign(self) -> bool:
        return not self.card and not self.empty


def plain_lines(text: str) -> list[str]:
    """Return the lines without a word processor's own dashes, quotes and spaces, or a mail's or a forum's quoting."""
    lines = text.splitlines()
    if "".join(lines[MOST_LINES:]).strip(" \t,;"):  # a spreadsheet may end in any number of empty rows
        raise ValueError(f"This has over {MOST_LINES:,} lines, far more than a game. Give one board or one game.")
    return [_QUOTING.sub("", unicodedata.normalize("NFKC", line.translate(_PLAIN))) for line in lines[:MOST_LINES]]


def words_in(text: str) -> list[Word]:
    words = []
    for match in _WORD.finditer(text):
        if match["cards"]:  # several, if they were run together
            for one in _CARD.finditer(text, *match.span("cards")):
                words.append(Word(one[0], sum(one.span()) / 2, _card(one[1], one[2])))
        else:
            card = _card(match["rank"], match["suit"]) if match["suit"] else None
            words.append(Word(match[0], sum(match.span()) / 2, card, bool(match["empty"])))
    return words


def foundation_words(text: str) -> list[Word]:
    """Return the top cards, which may be written as cards or as `H-2`."""
    if not any(word.foreign for word in words_in(text)):
        return words_in(text)
    tops = [_card(match[2], match[1]) for match in _FOUNDATION.finditer(text) if _RANK_OF.get((match[2] or "").upper())]
    return [Word(str(card), 0, card) for card in tops] + words_in(_FOUNDATION.sub(" - ", text))


def _card(rank: str, suit: str) -> Card:
    return Card.of(_RANK_OF[rank.upper()], _SUIT_OF[suit[0].upper()])
