"""Checking what a hint, a reason or a nudge says against the rules, with none of the code that chose its words."""

from collections.abc import Sequence
from itertools import accumulate

from freecell_cam import Card, Move, Position, solve
from freecell_cam.engine.cards import DECK, SUIT_NAMES
from freecell_cam.engine.moves import CELLS, COLUMNS, HOME
from freecell_cam.engine.nudges import Preparation, Stage
from freecell_cam.engine.reasons import Claim, Reason
from freecell_cam.engine.state import key_of


def reason_holds(reason: Reason, position: Position, plan: Sequence[Move]) -> bool:
    positions = list(accumulate(plan, Position.after, initial=position))
    move, after, card = plan[0], positions[1], reason.card
    later = list(zip(plan[1:], positions[1:], strict=False))
    column = position.pile(move.source) if move.source in COLUMNS else ()
    left = column[: -len(move.cards)]
    is_uncovered = left[-1:] == (card,)
    uses = [(step, then) for step, then in later if step.cards[0] == card]

    def goes_onto(mover: Card | None, base: Card | None) -> bool:
        return any(step.cards[0] == mover and then.pile(step.target)[-1:] == (base,) for step, then in later)

    match reason.claim:
        case Claim.WINS:
            return after.won
        case Claim.DECIDED:
            return _with_all_sent_home(after).won
        case Claim.SAFE:
            return move.target == HOME and _is_needed_by_none(position, move.cards[0])
        case Claim.FREES:
            return is_uncovered and not after.check(Move(left[-1:], move.source, HOME))
        case Claim.DIGS:
            return card in left and len(column[column.index(card) + 1 :]) == reason.count > len(move.cards)
        case Claim.UNCOVERS:
            return is_uncovered
        case Claim.UNCOVERS_HOST:
            return is_uncovered and goes_onto(reason.other, card)
        case Claim.UNCOVERS_MOVER:
            return is_uncovered and goes_onto(card, reason.other)
        case Claim.CLEARS_COLUMN:
            is_emptied = any(not then.pile(move.source) for then in positions)
            return is_emptied and len(column) == reason.count > len(move.cards)
        case Claim.EMPTIES:
            return bool(column) and not left and (not later or plan[1].target != move.source)
        case Claim.EMPTIES_FOR | Claim.EMPTIES_FOR_RUN:
            return not left and any(step.target == move.source and not then.pile(step.target) for step, then in uses)
        case Claim.CELL:
            return after.free_cells == position.free_cells + 1
        case Claim.CELL_FOR:
            return move.source in CELLS and any(step.target in CELLS and then.free_cells == 1 for step, then in uses)
        case Claim.ROOM_FOR_RUN:
            return move.source in CELLS and any(_needs_every_cell(step, then) for step, then in uses)
        case Claim.PLACE_FOR:
            return goes_onto(card, move.cards[-1])
        case Claim.LETS_HOME:
            return move.target == HOME and card == Card.of(move.cards[0].rank + 1, move.cards[0].suit)
        case Claim.ON_THE_WAY:
            return positions[-1].won


def nudge_holds(stage: Stage, position: Position) -> bool:
    positions = list(accumulate(stage.moves[: stage.moves_to_goal], Position.after, initial=position))
    if not stage.card:
        return _with_all_sent_home(positions[-1]).won
    place = position.place_of(stage.card)
    if stage.goal == "dig":
        is_reached = positions[-1].place_of(stage.card) == HOME != place
    else:
        is_reached = positions[-1].empty_columns > 0 and (stage.is_veiled or not positions[-1].pile(place))
    made = list(zip(stage.moves, positions, strict=False))
    match stage.preparation:
        case Preparation.HOME:
            return is_reached and stage.moves[0].target == HOME
        case Preparation.PLACE:
            onto_a_card = [move for move, then in made if move.target in COLUMNS and then.pile(move.target)]
            return is_reached and stage.blocker in position.pile(place) and _leads(stage.blocker, onto_a_card)
        case Preparation.ROOM:
            return is_reached and any(_room(then.after(move)) > _room(then) for move, then in made)
        case Preparation.ELSEWHERE:
            return is_reached and next(move for move in stage.moves if move.target != HOME).source != place
    # With nothing to prepare, the player will go to the goal's column, so some move from there must keep the win.
    moves = [move for move in position.legal_moves() if move.source == (stage.place or place)]
    is_pointed_at = stage.place or not stage.is_veiled
    return is_reached and (
        not is_pointed_at or any(solve(position.after(move)).verdict == "winnable" for move in moves)
    )


def names_the_move(stage: Stage, position: Position, move: Move) -> bool:
    """Return whether the nudge names a card that the hint moves, or a column from which nothing else can be played."""
    if any(card.name in stage.text for card in move.cards):
        return True
    tables = {key_of(position.after(one)) for one in position.legal_moves() if one.source == move.source}
    return stage.place == move.source and len(tables) == 1


def leaves_one_move(stage: Stage, position: Position, move: Move) -> bool:
    """Return whether a player who takes the nudge at its word has only one move to choose. This is stricter."""
    legal = position.legal_moves()
    if stage.preparation == Preparation.HOME or (stage.goal == "finish" and not stage.moves_to_goal):
        fitting = [one for one in legal if one.target == HOME]
    elif stage.card and stage.goal == "dig" and stage.is_veiled and not stage.preparation:
        places = {position.place_of(card) for card in DECK if card.rank == stage.card.rank}
        fitting = [one for one in legal if one.source in places]
    else:
        return names_the_move(stage, position, move)
    return len({key_of(position.after(one)) for one in fitting}) == 1


def cards_heard(headline: str, position: Position) -> set[Card]:
    """Return the cards that a listener sends home who has only the words and the table."""
    if "home" not in headline:
        return set()
    order, _, kept = headline.partition("but leave")
    wanted = {card for card in DECK if card.name in order}
    if " all " in order:
        wanted = {card for card in DECK if card.name not in kept}
    elif any(suit in order for suit in SUIT_NAMES):
        wanted = {card for card in DECK if card.suit == min(wanted).suit and card.rank <= max(wanted).rank}
    sent = set()
    while moves := [move for move in position.legal_moves() if move.target == HOME and move.cards[0] in wanted]:
        sent.add(moves[0].cards[0])
        position = position.after(moves[0])
    return sent


def oddity(position: Position, move: Move) -> str | None:
    """Return what would strike a person as odd about a move. Now and then, the win needs such a move."""
    card = move.cards[0]
    if move.target == HOME or position.pile(move.target):
        return None
    if move.target in CELLS and card.rank == 13 and position.empty_columns:
        return "kings parked beside an empty column"
    if any(column and card.goes_on(column[-1]) for column in position.columns):
        return "room spent on a card that could go on another"
    if move.target in COLUMNS and move.source in COLUMNS and len(move.cards) == 1 and card.rank < 13:
        return "columns filled with a lone card beside two free cells" if position.free_cells > 1 else None
    return None


def _leads(card: Card | None, moves: Sequence[Move]) -> bool:
    return any(move.cards[0] == card for move in moves)


def _room(position: Position) -> int:
    return position.free_cells + position.empty_columns


def _needs_every_cell(move: Move, position: Position) -> bool:
    limit = position.run_limit(to_empty_column=not position.pile(move.target))
    return len(move.cards) > limit // (position.free_cells + 1) * position.free_cells


def _is_needed_by_none(position: Position, card: Card) -> bool:
    """Return whether each card that could lie on this one is home, or can go there as soon as it is free."""
    return all(position.foundations[one.suit] + 1 >= one.rank for one in DECK if one.goes_on(card))


def _with_all_sent_home(position: Position) -> Position:
    while homeward := [move for move in position.legal_moves() if move.target == HOME]:
        position = position.after(homeward[0])
    return position
