"""The phases of a session: dealing, playing, gathering, and dealing again. Each holds only its own state."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

from ...engine.cards import DECK
from ...engine.coach import Coach
from ...engine.difficulty import Difficulty, difficulty
from ...engine.physical_board import PhysicalBoard
from ...engine.position import Position
from ...engine.state import is_fresh_deal, key_of
from ...referee.announcements import Event
from ...referee.record.game import Game
from ..coaching.fate import Fate
from ..coaching.help import Help
from ..coaching.study import Study
from ..coaching.winning_moves import WinningMoves
from ..store.statistics import Summary
from ..study.replay import review_of
from .game_clock import GameClock
from .table import Table

NEARLY_DEALT = 40  # cards in view, which are more than show while they are being gathered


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
    old_table: Position | None = None  # of the game before, if a shuffled deal has been asked for in its place

    def is_old_table(self, position: Position) -> bool:
        """Return whether these are the cards of the game before, which have not been gathered yet."""
        if not self.old_table or is_fresh_deal(position):
            return bool(self.old_table and key_of(self.old_table) == key_of(position))
        return len(PhysicalBoard.of(position).moved_since(PhysicalBoard.of(self.old_table))) < len(DECK) / 2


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

    last: Finished | None  # There is none if the cards are left from an earlier sitting.
    abandoned: Game  # the referee's own record, which goes on
    sums_up: bool = True

    def is_over(self, table: Table, is_deal_wanted: bool) -> bool:
        """Return whether the cards have gone. Once all are home, the referee has no column left to miss."""
        report = table.report
        has_kings = any(mark.card and mark.card.rank == 13 and mark.state != "unseen" for mark in report.marks)
        is_gone = not has_kings if self.abandoned.position.won else table.is_bare
        is_dealt_unseen = table.is_lost and report.counted >= NEARLY_DEALT
        return report.cleared or is_gone or is_dealt_unseen or (is_deal_wanted and not report.following)


Phase = Dealing | Playing | Gathering
