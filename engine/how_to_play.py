"""The rules of FreeCell for someone who has never played, each with a small picture of cards."""

from collections.abc import Sequence
from dataclasses import dataclass

from .cards import counted
from .moves import CELLS, HOME
from .position import Position
from .rules import STANDARD, Rules
from .state import is_fresh_deal

ODD_DEAL = (
    "This is not a FreeCell deal.",
    "A deal needs eight columns: four of seven cards, and four of six. Deal again, or play on.",
)
ARROW = "→"


@dataclass(frozen=True)
class Topic:
    title: str
    text: str
    picture: tuple[tuple[str, ...], ...]  # piles of cards from left to right, with () for an empty place, and ARROW


def how_to_play(rules: Rules = STANDARD) -> tuple[Topic, ...]:
    """Return the rules in the order in which a beginner needs them."""
    way_back = "A card may come back from there." if rules.from_foundation else "A card that is home stays there."
    limit = (
        "It may be of any length."
        if rules.relaxed
        else "It may have one card more than you have empty free cells. Each empty column doubles that, "
        "unless the run goes into it."
    )
    cells = f"You have {counted(rules.cells, 'free cell')}, anywhere clear of the columns. " if rules.cells else ""
    return (
        Topic(
            "The deal",
            "Shuffle one deck, without jokers. Deal it face up into eight columns of 7, 7, 7, 7, 6, 6, 6, 6 cards, "
            "so that every card's corner shows.",
            tuple(tuple(map(str, column)) for column in Position.deal(1).columns),
        ),
        Topic(
            "The goal",
            "Bring every card home to the four foundations: one pile for each suit, from the ace up to the king. "
            f"{way_back} If no move is left before that, the game is lost.",
            _picture("3H", ARROW, "AH 2H", "AS", "", ""),
        ),
        Topic(
            "Building",
            "From a column, only the last card or a run at its end may move. A card may go on another column's last "
            "card if it is one rank lower than that card and of the other colour: a red 6 goes on a black 7.",
            _picture("KD 6H", ARROW, "2D 7S"),
        ),
        Topic(
            "Free cells",
            f"{cells}Each holds any one card, until that card goes on a column or home."
            if rules.cells
            else "This game has none.",
            _picture("4C QD", ARROW, *[""] * rules.cells) if rules.cells else (),
        ),
        Topic("Empty columns", "An empty column takes any card.", _picture("5D 9C", ARROW, "")),
        Topic(
            "Runs",
            f"Cards that are built on each other make a run, which may move whole. {limit}",
            _picture("3S 9H 8S 7D", ARROW, "AD TC"),
        ),
    )


def is_odd_deal(history: Sequence[Position]) -> bool:
    """Return whether a game begins with every card in the columns, but not in the shape of a deal."""
    first = history[0]
    return len(history) == 1 and not any(map(first.pile, (*CELLS, HOME))) and not is_fresh_deal(first)


def _picture(*piles: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(pile.split()) for pile in piles)
