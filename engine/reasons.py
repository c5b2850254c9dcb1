"""Why a plan begins as it does. A reason is a claim about the plan that can be checked against the rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import accumulate

from .cards import Card, in_words
from .moves import CELLS, COLUMNS, HOME, Move
from .plans import Step, replay
from .position import Position
from .safe_moves import is_decided, safe_moves

HORIZON = 12  # moves; a reason further off than this is no help to a player


class Claim(Enum):
    """What a reason may say, each with its words."""

    WINS = "that wins the game"
    DECIDED = "every card can now go straight home"
    SAFE = "no other card needs it"
    FREES = "that frees the {card} to go home"
    DIGS = "that helps to uncover the {card}, which has {cards} on it"
    UNCOVERS_HOST = "that uncovers the {card}, to take the {other}"
    UNCOVERS_MOVER = "that uncovers the {card}, which is to go onto the {other}"
    UNCOVERS = "that uncovers the {card}"
    CLEARS_COLUMN = "that helps to empty a column of {cards}"
    EMPTIES_FOR = "that empties a column for the {card}"
    EMPTIES_FOR_RUN = "that empties a column, to which the whole run can then move"
    EMPTIES = "that empties a column"
    CELL_FOR = "that clears a free cell for the {card}"
    CELL = "that clears a free cell"
    ROOM_FOR_RUN = "that makes room to move the {card} with its run"
    PLACE_FOR = "that gives the {card} a place to go"
    LETS_HOME = "that makes the foundation ready for the {card}"
    ON_THE_WAY = "that is part of a win"


@dataclass(frozen=True)
class Reason:
    claim: Claim
    card: Card | None = None
    other: Card | None = None
    count: int = 0  # of the cards that are in the way, those of this move included

    @property
    def clause(self) -> str:
        """Return the reason as words that can follow a colon."""
        return self.claim.value.format(
            card=self.card and self.card.name,
            other=self.other and self.other.name,
            cards=in_words(self.count, "card"),
        )


def reason_for(position: Position, plan: Sequence[Move]) -> Reason:
    """Return why the plan makes its first move, which is mostly for the sake of the first later move that needs it."""
    move = plan[0]
    if position.after(move).won:
        return Reason(Claim.WINS)
    if move.target == HOME and is_decided(position):
        return Reason(Claim.DECIDED)
    if move in safe_moves(position):
        return Reason(Claim.SAFE)
    plan = plan[:HORIZON]
    positions = list(accumulate(plan, Position.after, initial=position))
    # The rest of the plan is tried without its first move, to see where it breaks down.
    needing = 1 + len(replay(position, map(Step.of, positions[1:], plan[1:]))[0])
    served = _serves(move, plan[needing], positions[needing]) if needing < len(plan) else None
    return served or _in_its_column(plan, positions) or _plain_effect(position, move)


def _serves(move: Move, later: Move, then: Position) -> Reason | None:
    """Return what `move` does for a later move that is made in `then`, unless it only gets out of that one's way."""
    card = later.cards[0]
    base = then.pile(later.target)[-1:] if later.target in COLUMNS else ()
    if card in move.cards or later.source == move.source in COLUMNS:
        return None
    if base == move.cards[-1:]:
        return Reason(Claim.PLACE_FOR, card)
    if later.target == move.target == HOME and (card.suit, card.rank - 1) == (move.cards[0].suit, move.cards[0].rank):
        return Reason(Claim.LETS_HOME, card)
    if move.source in CELLS and later.target in CELLS:
        return Reason(Claim.CELL_FOR, card)
    if move.source in CELLS and len(later.cards) > 1:
        return Reason(Claim.ROOM_FOR_RUN, card)
    return None


def _in_its_column(plan: Sequence[Move], positions: Sequence[Position]) -> Reason | None:
    """Follow the first move's column until the plan gets what it wants there."""
    place = plan[0].source
    if place not in COLUMNS:
        return None
    column, left = positions[0].pile(place), positions[1].pile(place)

    def digging(card: Card) -> Reason:
        return Reason(Claim.DIGS, card, count=len(column) - 1 - column.index(card))

    nearest = None
    for later, then in zip(plan[1:], positions[1:], strict=False):
        card, remaining = later.cards[0], then.pile(place)
        if not remaining:
            break
        if later.target == place:
            host = remaining[-1]
            return Reason(Claim.UNCOVERS_HOST, host, card) if host == left[-1] else digging(host)
        if later.source == place and later.target == HOME:
            if card != left[-1]:
                return digging(card)
            is_wanted_now = positions[1].foundations[card.suit] + 1 == card.rank
            return Reason(Claim.FREES if is_wanted_now else Claim.UNCOVERS, card)
        if later.source == place and later.cards == left[-1:] and later.target in COLUMNS and then.pile(later.target):
            nearest = Reason(Claim.UNCOVERS_MOVER, card, then.pile(later.target)[-1])
    if not left:
        filling = next((later for later in plan[1:4] if later.target == place), None)
        if not filling:
            return Reason(Claim.EMPTIES)
        return Reason(
            Claim.EMPTIES_FOR_RUN if plan[0].cards[0] in filling.cards else Claim.EMPTIES_FOR, filling.cards[0]
        )
    if any(not then.pile(place) for then in positions):
        return Reason(Claim.CLEARS_COLUMN, count=len(column))
    return nearest


def _plain_effect(position: Position, move: Move) -> Reason:
    if move.source in COLUMNS:
        return Reason(Claim.UNCOVERS, position.after(move).pile(move.source)[-1])
    return Reason(Claim.CELL if move.source in CELLS else Claim.ON_THE_WAY)
