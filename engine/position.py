"""A state of the game, and the moves that lead on from it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from numbers import Integral

from . import board_text
from .cards import DECK, Card, checked
from .fouls import Foul, judge
from .moves import CELLS, COLUMNS, HOME, PLACES, Move, place_name
from .rules import STANDARD, Rules
from .state import State
from .typed.board import parse

LAST_DEAL = 2**33 - 1
_COUNTED_RUN = re.compile(r"([1-8a-d])([1-8a-dh])v([1-9a-d])", re.IGNORECASE)  # the count is hexadecimal


@dataclass(frozen=True)
class Position(State):
    """A position is immutable, and is checked to hold each card once. `str()` gives the board text."""

    @classmethod
    def deal(cls, number: int, rules: Rules = STANDARD) -> Position:
        """Return the deal of that number in Microsoft FreeCell or, from 2³¹, in FreeCell Pro."""
        if not isinstance(number, Integral) or not 1 <= number <= LAST_DEAL:
            raise ValueError(f"There is no deal {number!r}: choose one from 1 to {LAST_DEAL}.")
        stock, dealt = list(DECK), []
        for draw in islice(_draws(int(number)), 52):
            drawn = draw % len(stock)
            dealt.append(stock[drawn])
            stock[drawn] = stock[-1]
            del stock[-1]
        return cls(tuple(tuple(dealt[column::8]) for column in range(8)), rules=rules)

    @classmethod
    def parse(cls, text: str, rules: Rules = STANDARD) -> Position:
        return cls(*parse(checked(text, str, "A board")), rules)

    def __str__(self) -> str:
        return board_text.write(self.columns, self.cells, self.foundations)

    @property
    def stuck(self) -> bool:
        return not self.won and next(self._legal_moves(), None) is None

    def check(self, move: Move) -> Foul | None:
        """Return the rule that the move breaks, or None if it is legal."""
        return judge(self, checked(move, Move, "A move"))

    def after(self, move: Move) -> Position:
        """Return the position after a legal move. Raise ValueError for any other."""
        if foul := self.check(move):
            raise ValueError(foul.reason)
        columns, cells, foundations = list(self.columns), list(self.cells), list(self.foundations)
        for place, arrives in ((move.source, False), (move.target, True)):
            if place == HOME:
                foundations[move.cards[0].suit] += 1 if arrives else -1
            elif place in CELLS:
                cells[CELLS.index(place)] = move.cards[0] if arrives else None
            else:
                pile = self.pile(place)
                columns[int(place) - 1] = pile + move.cards if arrives else pile[: -len(move.cards)]
        # A legal move leaves each card there once, so the constructor's slow checks are skipped.
        after = object.__new__(type(self))
        vars(after).update(columns=tuple(columns), cells=tuple(cells), foundations=tuple(foundations), rules=self.rules)
        return after

    def legal_moves(self) -> list[Move]:
        """Shifting a card from one free cell to another is tidying, and is not listed."""
        return list(self._legal_moves())

    def move(self, text: str) -> Move:
        """Return the move, legal or not, for two places (`35`), those and a count (`35v2`), or `7H:5`."""
        text = checked(text, str, "A move's notation").strip()
        if run := _COUNTED_RUN.fullmatch(text):
            pile, count = self.pile(run[1].lower()), int(run[3], 16)
            if count > len(pile):
                raise ValueError(f"There are not {count} cards in {place_name(run[1].lower())}: count again.")
            text = f"{pile[-count]}:{run[2]}"
        head, target = text[:-1].removesuffix(":"), text[-1:].lower()
        if target not in PLACES or not (":" in text or head.lower() in PLACES):
            raise ValueError(f"{text!r} is not a move: write two places (35, 2h, a4) or a card and a place (7H:5).")
        if head.lower() in PLACES:
            source = head.lower()
            choices = self._tails(source)
            if not choices:
                raise ValueError(f"There is no card in {place_name(source)}: name a place that holds one.")
        else:
            card = Card.parse(head)
            source = self.place_of(card)
            pile = self.pile(source)
            choices = [(card,) if source == HOME else pile[pile.index(card) :]]
        if source == target:
            raise ValueError(f"{text!r} starts and ends in {place_name(source)}: name another place.")
        moves = [Move(cards, source, target) for cards in choices]
        legal = [move for move in moves if not self.check(move)]
        bases = self.pile(target)[-1:] if target in COLUMNS else ()
        fitting = [move for move in moves for base in bases if move.cards[0].rank + 1 == base.rank]
        return (legal or fitting or moves[:1])[-1]

    def _tails(self, place: str) -> list[tuple[Card, ...]]:
        """Return what could be picked up from a place, shortest first."""
        if place == HOME:
            return [(Card.of(rank, suit),) for suit, rank in enumerate(self.foundations) if rank]
        pile, tails = self.pile(place), []
        for start in reversed(range(len(pile))):
            tails.append(pile[start:])
            if not pile[start].goes_on(pile[start - 1]):
                break
        return tails

    def _legal_moves(self) -> Iterator[Move]:
        for source in PLACES if self.rules.from_foundation else PLACES[:-1]:
            for cards in self._tails(source):
                for target in PLACES:
                    if target != source and not (source in CELLS and target in CELLS) and self._may_take(target, cards):
                        move = Move(cards, source, target)
                        if not self.check(move):
                            yield move

    def _may_take(self, target: str, cards: tuple[Card, ...]) -> bool:
        """This quick test spares `check` from wording a refusal for every hopeless move."""
        if target == HOME:
            return self.foundations[cards[0].suit] + 1 == cards[0].rank
        pile = self.pile(target)
        return not pile or cards[0].goes_on(pile[-1])


def _draws(deal: int) -> Iterator[int]:
    """Yield the random numbers of Microsoft's C library, changed as FreeCell Pro does for its higher deals."""
    state = deal % 2**32
    while True:
        state = (state * 214013 + 2531011) % 2**32
        if deal >= 2**32:
            yield (state >> 16) + 1
        else:
            yield (state >> 16) & 0x7FFF | (0x8000 if deal >= 2**31 else 0)
