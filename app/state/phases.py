"""The phases of a session: dealing, playing, gathering, and dealing again. Each holds only its own state."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from ...engine.coach import Coach
from ...engine.difficulty import Difficulty, difficulty
from ...engine.state import key_of
from ...referee.announcements import Event
from ...referee.record.game import Game
from ...referee.reporting.report import Report
from ..coaching.fate import Fate
from ..coaching.help import Help
from ..coaching.study import Study
from ..coaching.winning_moves import WinningMoves
from ..store.statistics import Summary
from ..study.replay import review_of
from .game_clock import GameClock


class Finished:
    """A game that is over."""

    def __init__(self, game: Game, coach: Coach, earlier: Sequence[Summary] | None) -> None:
        self.game = game
        self.earlier = earlier  # the player's other games, oldest first; None for a video's game, which is not saved
        self.review = Study(coach, partial(review_of, game))


@dataclass(frozen=True)
class Dealing:
    """No game is on the table."""

    last: Finished | None = None
    sums_up: bool = False  # the last game's summary is wanted


class Playing:
    def __init__(self, game: Game, coach: Coach, time: float, is_resumed: bool) -> None:
        self.game, self.clock, self.is_paused = game, GameClock(time), False
        self.fate = Fate(coach, game)
        self.help = Help(coach, game, self.fate)
        self.winning_moves = WinningMoves(coach, game)
        self.news: Sequence[Event] = ()  # what the referee announced last
        self.is_resumed = is_resumed  # that news is the reading of a saved game's table
        self.was_in_warning = False  # before that news
        self.busy_at = time  # when the table last changed, or anything was asked
        self._coach, self._is_in_warning = coach, False
        self._position_key: Hashable = None
        self._rating: Study[Difficulty] | None = None

    def note_player(self, time: float) -> None:
        self.busy_at = time
        self.clock.note_player()

    def table_changed(self, news: Sequence[Event], may_tell_of_loss: bool) -> None:
        self.is_resumed &= not self.news
        self.news, self.was_in_warning, self._is_in_warning = news, self._is_in_warning, bool(self.game.warning)
        is_new_position, self._position_key = (
            key_of(self.game.position) != self._position_key,
            key_of(self.game.position),
        )
        self.fate.table_changed(news[-1], is_new_position)
        self.help.table_changed(news[-1], is_new_position, may_tell_of_loss)
        if news[0].kind == "position":  # A correction may have changed the deal.
            self._rating = None

    def rating(self) -> Difficulty | None:
        """Return how hard the deal is, or None while that is being worked out."""
        deal = self.game.first_position
        self._rating = self._rating or Study(self._coach, lambda _: difficulty(deal))
        return self._rating.result()


@dataclass(frozen=True)
class Gathering:
    """The game is over, but its cards still lie there. Whatever the referee makes of them goes unheard."""

    last: Finished
    abandoned: Game  # the referee's own record, which goes on
    sums_up: bool = True

    def is_over(self, report: Report, is_deal_wanted: bool) -> bool:
        """Return whether the cards have gone. Once all are home, the referee has no column left to miss."""
        has_kings = any(mark.card and mark.card.rank == 13 and mark.state != "unseen" for mark in report.marks)
        is_all_home = self.abandoned.position.won
        return report.cleared or (is_all_home and not has_kings) or (is_deal_wanted and not report.following)


Phase = Dealing | Playing | Gathering
