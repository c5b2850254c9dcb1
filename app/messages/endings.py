"""What is told between two games: how the last one ended, and one thing about it that is worth knowing."""

from collections.abc import Iterator
from functools import lru_cache

from ...engine.cards import counted
from ...engine.phrases import name_move
from ...engine.review import Review
from ...referee.announcements import clock
from ...referee.reading.problems import Cause
from ..state.phases import Dealing, Finished, Gathering, Playing
from ..state.state import State
from ..state.table import DEALING_BEGUN
from ..store.statistics import Summary, statistics
from ..view.view import Banner
from .message import Message, Priority

STREAK = 3  # wins in a row that are worth a word
SHUFFLE = "Gather the cards, shuffle and deal."


def summed_up(state: State) -> Finished | None:
    """Return the game whose summary is shown now."""
    phase = state.phase
    if isinstance(phase, Playing) or not phase.sums_up:
        return None
    return None if isinstance(phase, Dealing) and state.table.report.counted >= DEALING_BEGUN else phase.last


def last_game(state: State) -> Iterator[Message]:
    next_step = SHUFFLE if isinstance(state.phase, Gathering) else "Deal again to play on."
    if not (last := summed_up(state)):
        if isinstance(state.phase, Gathering):
            banner = Banner("plain", *Cause.GATHER.value) if state.wish.deal else Banner("plain", "A new game", SHUFFLE)
            spoken = Cause.GATHER.value[0] if state.wish.deal or state.wish.first_game else SHUFFLE
            yield Message(banner, spoken, ("gather", state.changes), Priority.NEWS)
        return
    game, key = last.game, ("ending", last.game.name)
    if game.is_decided:
        moves, minutes = counted(game.move_count, "move"), round(game.seconds / 60)
        spoken = (
            f"You have won, in {moves} and {counted(minutes, 'minute')}!" if minutes else f"You have won, in {moves}!"
        )
        yield Message(
            Banner("won", "You have won!", f"{moves} in {clock(game.seconds)}. {next_step}"),
            spoken,
            key,
            Priority.ANSWER,
        )
    else:
        banner = Banner("plain", "You gave this game up.", next_step)
        yield Message(banner, f"{banner.text} {SHUFFLE}", key, Priority.ANSWER)
    if state.settings.speak and state.gives("warn"):  # Otherwise no review need be made.
        yield Message(None, record_of(last) or _finding(last.review.result()), ("afterword", game.name))


@lru_cache(maxsize=1)  # It is asked for at each frame, and adds up all the saved games.
def record_of(last: Finished) -> str:
    """Return a sentence on a record or a streak that the game has set, if it has."""
    game = Summary.of(last.game)
    if last.earlier is None or not (game.won and game.moves):
        return ""
    before, after = statistics(last.earlier), statistics([*last.earlier, game])
    if not before.wins:
        return "That is your first win here."
    if game.is_timed and before.best_seconds and (gain := int(before.best_seconds) - int(game.seconds)) > 0:
        by = counted(gain, "second") if gain < 90 else counted(round(gain / 60), "minute")
        return f"That is your fastest win, by {by}."
    if not (game.hints or before.wins_without_hints):
        return "That is your first win without a hint."
    if after.streak >= STREAK:
        return f"That is {after.streak} wins in a row{', your best yet' if after.streak > before.best_streak else ''}."
    return ""


def _finding(review: Review | None) -> str:
    """Return the one thing in a review that is most worth hearing."""
    if not review:
        return ""
    if lost := next((mistake for mistake in reversed(review.losing) if not mistake.taken_back), None):
        better = name_move(lost.turn.before, lost.better)
        return f"The win was lost at move {lost.turn.number}. Moving {better} would have kept it."
    if found := next((only for only in review.only_moves if only.is_players_own), None):
        return f"At move {found.turn.number} only one move kept the win, and you found it."
    if review.costliest and (worst := review.costliest[0]).move and worst.cost:
        move = name_move(worst.turn.before, worst.move)
        return f"The move that cost most was {move}. It made the game {counted(worst.cost, 'move')} longer."
    if review.is_decided and review.shortest and review.left is not None:
        extra = review.played + review.left - review.shortest  # The moves that would have gone straight home count.
        return f"I know a win that is {counted(extra, 'move')} shorter." if extra > 0 else "I know of no shorter win."
    return "There was still a win from there." if review.left else ""
