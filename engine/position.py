"""A state of the game."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from . import board_text
from .cards import DECK, Card, names
from .moves import CELLS, COLUMNS, HOME, PLACES, Move, place_name
from .rules import STANDARD, Foul, Rules, judge

LAST_DEAL = 2**31 - 1


@dataclass(frozen=True)
class Position:
    """Immutable, and checked to hold each card once. `str()` gives the board text."""

    columns: tuple[tuple[Card, ...], ...]  # eight, each from buried to exposed
    cells: tuple[Card | None, ...] = (None,) * 4
    foundations: tuple[int, ...] = (0,) * 4  # the rank reached, by suit
    rules: Rules = STANDARD

    def __post_init__(self) -> None:
        if (len(self.columns), len(self.cells), len(self.foundations)) != (8, 4, 4):
            raise ValueError("A position has eight columns, four free cells and four foundations.")
        cards = [*self.pile(HOME), *filter(None, self.cells), *sum(self.columns, ())]
        if len(cards) != 52 or len(set(cards)) != 52:
            doubled = [card for card, count in Counter(cards).items() if count > 1]
            missing = [card for card in DECK if card not in cards]
            faults = [f"{word}: {names(some)}" for word, some in (("doubled", doubled), ("missing", missing)) if some]
            raise ValueError(f"Each card must appear once; {'; '.join(faults)}.")
        if self.free_cells < 0:
            raise ValueError(f"More free cells are in use than the {self.rules.cells} that this game has.")

    @classmethod
    def deal(cls, number: int, rules: Rules = STANDARD) -> Position:
        """The deal of that number in Microsoft FreeCell."""
        if not 1 <= number <= LAST_DEAL:
            raise ValueError(f"There is no deal {number}: choose one from 1 to {LAST_DEAL}.")
        stock, dealt, seed = list(DECK), [], number
        while stock:
            seed = (seed * 214013 + 2531011) & 0x7FFFFFFF
            drawn = (seed >> 16) % len(stock)
            dealt.append(stock[drawn])
            stock[drawn] = stock[-1]
            del stock[-1]
        return cls(tuple(tuple(dealt[column::8]) for column in range(8)), rules=rules)

    @classmethod
    def parse(cls, text: str, rules: Rules = STANDARD) -> Position:
        return cls(*board_text.parse(text), rules)

    def __str__(self) -> str:
        return board_text.write(self.columns, self.cells, self.foundations)

    def pile(self, place: str) -> tuple[Card, ...]:
        """The cards in a place; for `h`, all that are home."""
        if place in COLUMNS:
            return self.columns[int(place) - 1]
        if place == HOME:
            return sum((DECK[suit : rank * 4 : 4] for suit, rank in enumerate(self.foundations)), ())
        card = self.cells[CELLS.index(place)]
        return (card,) if card else ()

    def place_of(self, card: Card) -> str:
        return next(place for place in PLACES if card in self.pile(place))

    @property
    def free_cells(self) -> int:
        return self.rules.cells - 4 + self.cells.count(None)

    @property
    def empty_columns(self) -> int:
        return self.columns.count(())

    def run_limit(self, to_empty_column: bool = False) -> int:
        """How many cards may move as one run."""
        if self.rules.relaxed:
            return 13
        return (self.free_cells + 1) * 2 ** max(0, self.empty_columns - to_empty_column)

    @property
    def won(self) -> bool:
        return sum(self.foundations) == 52

    @property
    def stuck(self) -> bool:
        return not self.won and next(self._legal_moves(), None) is None

    @property
    def key(self) -> Hashable:
        """Equal for positions that differ only in which cell or column holds what."""
        return frozenset(self.columns), frozenset(filter(None, self.cells)), self.rules

    def check(self, move: Move) -> Foul | None:
        """None if the move is legal."""
        return judge(self, move)

    def after(self, move: Move) -> Position:
        """The position after a legal move; ValueError for any other."""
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
        return replace(self, columns=tuple(columns), cells=tuple(cells), foundations=tuple(foundations))

    def legal_moves(self) -> list[Move]:
        """Shifting a card from one free cell to another is tidying, and is not listed."""
        return list(self._legal_moves())

    def safe_moves(self) -> list[Move]:
        """Moves to the foundations that can never cost the game."""
        moves = []
        for place in (*COLUMNS, *CELLS):
            for card in self.pile(place)[-1:]:
                if self.foundations[card.suit] + 1 == card.rank <= self._safe_rank(card):
                    moves.append(Move((card,), place, HOME))
        return moves

    def move(self, text: str) -> Move:
        """The move meant by two places (`35`) or by a card and a place (`7H:5`), legal or not."""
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

    def _safe_rank(self, card: Card) -> int:
        if self.rules.from_foundation:
            return min(self.foundations) + 1
        # No card needs this one to lie on once the cards that could lie on it are home or can go there.
        opposite = min(self.foundations[suit] for suit in ((0, 3) if card.red else (1, 2)))
        return max(opposite + 1, min(opposite + 2, self.foundations[3 - card.suit] + 3))

    def _tails(self, place: str) -> list[tuple[Card, ...]]:
        """What could be picked up from a place, shortest first."""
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
        """A quick test that spares `check` from wording a refusal for every hopeless move."""
        if target == HOME:
            return self.foundations[cards[0].suit] + 1 == cards[0].rank
        pile = self.pile(target)
        return not pile or cards[0].goes_on(pile[-1])
