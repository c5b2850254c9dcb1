"""A first game: the dealing is guided, and each rule is explained once, when it first matters."""

from collections.abc import Iterator

from ...engine.cards import counted
from ...engine.moves import CELLS, COLUMNS, HOME
from ...engine.position import Position
from ...engine.state import is_fresh_deal
from ...referee.record.events import Moved
from ...referee.record.game import Game
from ..state.phases import Dealing, Playing
from ..state.state import State
from ..view.view import Banner
from .message import Message, Priority

EASY_DEAL = 25904  # It can be won with no free cell.
SHUFFLING = (
    "Your first game. Take out the jokers, shuffle, and lay eight cards face up in a row. "
    "Leave room for another row beyond it."
)
LAYING_OUT = (
    "Your first game, with an easy deal. I will name each card. Lay them face up in eight columns, "
    "from left to right, so that every corner shows."
)
NEXT_ROWS = "Lay the next row on the first, a little lower, so that every corner shows. Go on with the whole deck."
PAUSE = 1.0  # seconds for which a rule must matter before it is explained
FEW_MOVES = 3  # after which it is too late to suggest another deal


def dealing(state: State) -> Iterator[Message]:
    """Yield how to deal. An easy deal is guided card by card, as any numbered one is."""
    deal = state.wish.deal
    if not (state.wish.first_game and isinstance(state.phase, Dealing) and state.table.has_looked):
        return
    if not deal or deal.number == EASY_DEAL:
        text = LAYING_OUT if deal else SHUFFLING
        yield Message(Banner("plain", text), text, priority=Priority.NEWS, slot="lesson")
    if not deal and state.feed.cards_in_view >= len(COLUMNS):
        is_early = state.feed.cards_in_view < 3 * len(COLUMNS)
        yield Message(Banner("plain", NEXT_ROWS), NEXT_ROWS if is_early else "", "rows", slot="lesson")


def rules(state: State, playing: Playing) -> Iterator[Message]:
    """Yield the rules that matter now, and that the player has not used yet. They wait while the player is busy."""
    if not state.wish.first_game or playing.game.is_decided:
        return
    used = set(_topics_used(playing.game))
    is_busy = state.has_moved_on or state.warning or playing.help.leading or playing.is_paused
    for topic, text in _lessons(state, playing):
        if topic not in used:
            spoken = "" if is_busy else text
            key = ("rule", topic, playing.game.name if topic == "hard" else "")  # The next deal may be hard too.
            yield Message(Banner("plain", text), spoken, key, delay=PAUSE, is_lasting=True, slot="lesson")


def _lessons(state: State, playing: Playing) -> Iterator[tuple[str, str]]:
    """Yield topics with their words, the most pressing first. The first is all that a first move needs."""
    game = playing.game
    deal, cells = game.first_position, game.position.rules.cells
    waiting = f" You have {counted(cells, 'free cell')}: any spot clear of the columns, where one card may wait."
    yield "goal", f"The aim is to bring each suit home, from ace to king.{waiting if cells else ''}"
    can_be_rated = is_fresh_deal(deal) and playing.fate.outlook == "winnable" and not game.played_on
    if can_be_rated and game.move_count <= FEW_MOVES:
        rating = playing.rating()
        if rating and "hard" in rating.level:
            yield "hard", "This deal is hard for a first game. You may shuffle and deal again."
    yield (
        "building",
        "The last card of a column may go on the next higher card of the other colour: a red 6 on a black 7.",
    )
    yield from _chances(game.position)
    if state.settings.waves:
        yield "waving", "For a hint, wave an empty hand from side to side over the cards, twice each way."


def _topics_used(game: Game) -> Iterator[str]:
    """Yield the topics whose rules the player has followed already, so that it is too late to explain them."""
    if game.hints:
        yield "waving"
    for entry in game.entries:
        if not isinstance(entry.event, Moved):
            continue
        move, after = entry.event.move, entry.after
        if move.target == HOME:
            yield "ace" if move.cards[0].rank == 1 else "home"
            yield from ("goal",) if move.cards[0].rank > 1 else ()
        elif move.target in COLUMNS:
            yield "gap" if after.pile(move.target) == move.cards else "building"
        if move.source in CELLS:
            yield "full"
        if len(move.cards) > 1:
            yield from ("run", "limit")


def _chances(position: Position) -> Iterator[tuple[str, str]]:
    """Yield the rules that this position is the first to raise."""
    exposed = [card for place in (*COLUMNS, *CELLS) for card in position.pile(place)[-1:]]
    for card in (card for card in exposed if card.rank == position.foundations[card.suit] + 1):
        if card.rank == 1:
            yield "ace", f"The {card.name} is free. Lay it clear of the columns, to begin its suit's pile at home."
        else:
            stays = "" if position.rules.from_foundation else " A card that is home stays there."
            yield "home", f"The {card.name} may go home now, on its suit's pile.{stays}"
    if position.rules.cells and not position.free_cells:
        yield "full", "Your free cells are full. A card leaves one by going on a column, or home."
    if position.empty_columns:
        yield "gap", "An empty column takes any card."
    runs = [column for column in position.columns if len(column) > 1 and column[-1].goes_on(column[-2])]
    if runs and (position.pile(HOME) or not is_fresh_deal(position)):
        yield "run", f"The {runs[0][-2].name} and the {runs[0][-1].name} make a run, which may move whole."
        if not position.rules.relaxed:
            yield "limit", "A run that moves may have one card more than you have empty free cells."
    if runs and position.empty_columns and not position.rules.relaxed:
        yield "doubling", "Each empty column doubles how many cards may move, unless the run goes into it."
