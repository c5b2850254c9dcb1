"""The 52 cards."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral
from typing import Any, TypeVar

Kind = TypeVar("Kind")
RANKS = "A23456789TJQK"
SUITS = "CDHS"
SIGNS = "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_TO_LETTERS = str.maketrans(SIGNS + "♧♢♡♤", SUITS * 2, "\ufe0e\ufe0f")


def checked(value: Any, kind: type[Kind], what: str) -> Kind:
    """The Python API promises ValueError for bad input, be it of the wrong type."""
    if not isinstance(value, kind):
        raise ValueError(f"{what} must be a {kind.__name__}, not {value!r}.")
    return value


def is_number_in(value: object, numbers: range) -> bool:
    return isinstance(value, (int, Integral)) and int(value) in numbers


def card_tuple(cards: Any, what: str) -> tuple[Card, ...]:
    """Return the cards of a list, or of any other collection, as a tuple."""
    if isinstance(cards, Iterable) and set(map(type, found := tuple(cards))) <= {Card}:
        return found
    raise ValueError(f"{what} must be a sequence of Card, not {cards!r}.")


class Card(int):
    """A card. It is also its own number, 0 (AC) to 51 (KS), so it can index an array."""

    __slots__ = ()

    def __new__(cls, number: int) -> Card:
        if not is_number_in(number, range(52)):
            raise ValueError(f"There is no card {number!r}: use Card.parse('TH') or Card.of(10, 2).")
        return super().__new__(cls, number)

    @staticmethod
    def parse(text: str) -> Card:
        """Read `TH`, `10h` or `10♥`."""
        word = plain_spelling(checked(text, str, "A card's name"))
        if len(word) != 2 or word[0] not in RANKS or word[1] not in SUITS:
            raise ValueError(f"{text!r} is not a card: write a rank (A, 2-10, J, Q, K) and a suit (C, D, H, S).")
        return Card.of(RANKS.index(word[0]) + 1, SUITS.index(word[1]))

    @staticmethod
    def of(rank: int, suit: int) -> Card:
        if not is_number_in(rank, range(1, 14)) or not is_number_in(suit, range(4)):
            raise ValueError(f"There is no card of rank {rank!r} and suit {suit!r}: ranks are 1 to 13, suits 0 to 3.")
        return DECK[(rank - 1) * 4 + suit]

    @property
    def rank(self) -> int:
        """1 for an ace to 13 for a king."""
        return self // 4 + 1

    @property
    def suit(self) -> int:
        """0 to 3: clubs, diamonds, hearts, spades."""
        return self % 4

    @property
    def red(self) -> bool:
        return self % 4 in (1, 2)

    @property
    def name(self) -> str:
        """As a player reads it: `10♥`."""
        return rank_name(self.rank) + SIGNS[self.suit]

    def goes_on(self, other: Card) -> bool:
        """Return whether it may lie on `other` in a column."""
        return self.rank + 1 == checked(other, Card, "A card").rank and self.red != other.red

    def __bool__(self) -> bool:
        return True  # or the ace of clubs would be false

    def __str__(self) -> str:
        return RANKS[self // 4] + SUITS[self % 4]

    def __format__(self, spec: str) -> str:
        """Format the card as its text, unless the format is one that only a number has."""
        return format(int(self) if spec.endswith(tuple("bdnoxX")) else str(self), spec)

    def __repr__(self) -> str:
        return f"Card.parse('{self}')"


DECK = tuple(map(Card, range(52)))


def plain_spelling(text: str) -> str:
    return text.translate(_TO_LETTERS).upper().replace("10", "T")


def rank_name(rank: int) -> str:
    return RANKS[rank - 1].replace("T", "10")


def names(cards: list[Card] | tuple[Card, ...], most: int = 6) -> str:
    """`A♣, 2♦ and 3♥`, cut short after `most`."""
    words = [card.name for card in cards[:most]]
    if len(cards) > most:
        words.append(f"{len(cards) - most} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def in_words(number: int, noun: str) -> str:
    """Return `no free cell`, `one free cell` or `two free cells`. A number above twelve is in figures."""
    return f"{NUMBER_WORDS[number] if number < len(NUMBER_WORDS) else number} {noun}{'s' * (number > 1)}"
