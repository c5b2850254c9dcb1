"""One sitting at the table: the referee, the coach, the narrator and the saved game, kept in step."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from time import monotonic
from typing import Literal

import numpy as np

from ...engine.cards import Card
from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.rules import STANDARD, Rules
from ...referee.record.events import Event
from ...referee.record.game import Game
from ...referee.referee import Referee, RefereeState
from ...referee.reporting.report import Report
from ...vision.observation import Observation
from ...vision.video.waves import WaveDetector
from ..coaching.coaching import Coaching, Help
from ..coaching.winning_moves import WinningMoves
from ..errors import tell
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..store.games import Archive
from ..store.settings import Settings
from ..view.view import Banner, Cue, Speech, View
from .camera_guide import CameraGuide
from .circumstances import Circumstances
from .cues import cue_for
from .game_clock import GameClock
from .narrator import Narrator
from .remarks import complaint
from .watching import Eye

# All in seconds.
NOTICE_SECONDS = 8.0
REMEMBERED = 30.0  # of observations, for a snapshot
REPORT_INTERVAL = 0.4  # between looks at the referee's report; one for each frame would slow a video down
LOGGED = ("position", "move", "undo", "hint", "nudge", "won", "stuck")

# `gathering`: the game is over but its cards still lie there. Whatever the referee makes of them goes unheard.
Phase = Literal["dealing", "playing", "gathering"]


@dataclass(frozen=True)
class Deal:
    """A position that the player is guided to lay out."""

    position: Position
    number: int | None = None


class Session:
    """`commands.obey` changes it, and `presenter.present` shows it. Only `eye.observe` may run on another thread."""

    def __init__(
        self,
        referee: Referee,
        coach: Coach,
        archive: Archive | None = None,
        hint_times: Iterable[float] = (),
        settings: Settings | None = None,
        rules: Rules = STANDARD,
        deal_number: int | None = None,
    ) -> None:
        """`rules` and `deal_number` are those that the referee was given."""
        self.referee, self.coaching, self.eye = referee, Coaching(coach), Eye(remembers=bool(archive))
        self.narrator, self.clock, self.winning_moves = Narrator(), GameClock(), WinningMoves(coach)
        self.archive, self.settings = archive, settings or Settings()
        self.rules = rules  # of the next deal
        self.deal = Deal(referee.deal, deal_number) if referee.deal else None  # that is wanted, until it lies there
        self.listeners: list[Callable[[Event], None]] = []
        self.source: FrameSource | None = None
        self.illustrate: Callable[[np.ndarray, View], np.ndarray] | None = None  # draws a snapshot's overlay
        self.frame: Frame | None = None  # the latest
        self.outage: Banner | None = None  # why no frames come
        self.observations: deque[Observation] = deque()
        self.time = 0.0
        self.phase: Phase = "dealing"
        self.game: Game | None = None  # the one being played or, between games, the last one
        self.latest: Event | None = None  # what last happened on the table
        self.resumed = False  # that was the reading of a saved game's table
        self.summing_up = False  # the last game's summary is wanted
        self.paused = self.ended = False
        self.has_looked = False  # the present referee has had an observation
        self.corrections = 0  # that can be undone
        self.cue = Cue()
        self._saved_game = referee.game
        self._abandoned: Game | None = None  # the referee's own record of the game that is being gathered up
        self._waves, self._hint_times = WaveDetector(self._is_hand_empty), sorted(hint_times)
        self._camera_guide, self._has_played = CameraGuide(), False
        self._notice = ("", 0.0)
        self._report, self._reported_at, self._cleared = Report(), 0.0, False
        self._still_report = Report()  # the latest with no hand in motion, which would hide cards
        self._table_changes, self._busy_at = 0, 0.0
        self._stalled_seconds, self._consulted_at = 0.0, monotonic()

    @property
    def notice(self) -> str:
        text, since = self._notice
        return text if monotonic() - since < NOTICE_SECONDS else ""

    @property
    def speech(self) -> Speech | None:
        """What is to be heard now."""
        return self.narrator.speech if self.settings.speak and not self.settings.muted else None

    @property
    def has_moved_on(self) -> bool:
        """Whether the table has plainly left the game's position, in a way that no warning explains."""
        is_watched = self.phase == "playing" and not (self.paused or self.ended)
        return is_watched and not self.referee.warning and (self.referee.has_moved_on or self._cleared)

    @property
    def why_no_game(self) -> str:
        if self.phase != "gathering":
            return "No game is on the table yet. Deal, and let all 52 cards show."
        return "Gather the cards first." if self.deal else "This game is over. Gather the cards, and deal again."

    def notify(self, text: str) -> None:
        self._notice = text, monotonic()

    def use_source(self, source: FrameSource | None) -> None:
        self.source = source

    def end_source(self) -> None:
        """Note that no more frames will come."""
        self.ended = True

    def note_outage(self, outage: Banner | None) -> None:
        self.outage = outage

    def show(self, frame: Frame) -> None:
        self.frame = frame

    def see(self, frame: Frame) -> None:
        self.show(frame)
        self.update(self.eye.observe(frame, self.referee.need))

    def _is_hand_empty(self, since: float, stops: np.ndarray) -> bool | None:
        """Ask the referee, which is another one in each game."""
        return self.referee.is_hand_empty(since, stops)

    def update(self, observation: Observation) -> None:
        self.time, played = observation.time, self.clock.tick(observation)
        self.observations.append(observation)
        while self.observations[0].time < self.time - REMEMBERED:
            self.observations.popleft()
        if not self.paused:
            if self.game and self.phase == "playing" and not self._cleared:
                self.game.seconds += played
            self.has_looked = True
            self.take(self.referee.update(observation))
            if self._is_setting_up:
                self._camera_guide.watch(observation)
            if self.time - self._reported_at >= REPORT_INTERVAL:
                self._read_report()
        if self._waves.update(observation) and self.settings.waves:
            self.ask("hint")
        while self._hint_times and self._hint_times[0] <= self.time:
            del self._hint_times[0]
            self.ask("hint")
            if self.phase != "playing":  # a time that comes too early still gets its hint once the table is read
                self.coaching.ask("hint")
        self.consult()

    def take(self, events: list[Event]) -> None:
        """Take in what the referee has announced."""
        game = self.referee.game
        if not events or not game or game is self._abandoned:
            return
        if self.game and self.phase == "dealing" and game.position.won:  # the last game's kings still lie there
            self.phase, self._abandoned = "gathering", game
            return
        is_new = game is not self.game and game is not self._saved_game
        is_unwanted = self.phase != "dealing" if self.deal else game.position.rules != self.rules
        if is_new and is_unwanted:  # another deal is to be laid out, or the house rules have changed
            self.await_deal()
            return
        self.resumed = game is self._saved_game and self.phase == "dealing"
        if game is not self.game:
            self._take_up(game)
        self.coaching.table_changed(events[-1], game.position, self.settings.outlook)
        self._has_played |= events[-1].kind != "position"
        self._table_changes, self._report = self._table_changes + 1, Report(following=True)
        self._note_player()
        for event in events:
            self.latest = event
            self._emit(event)
        self._save()
        self._hear_coach()
        if game.position.won:
            self.end_game()

    def consult(self) -> None:
        """Hear the coach and let the narrator speak. Either may have something new though no frame has come."""
        self._hear_coach()
        # While the source's clock stands still, sentences still take their time.
        waited, self._consulted_at = monotonic() - self._consulted_at, monotonic()
        if self.outage or self.ended or (self.paused and isinstance(self.source, VideoFile)):
            self._stalled_seconds += waited
        words = self.narrator.speak(self._circumstances(), self.time + self._stalled_seconds)
        if self.narrator.notice:
            self.notify(self.narrator.notice)
        if words:
            self._busy_at = self.time
        if words and self.settings.speak:
            self._emit(Event("say", self.time, extra={"text": words}))

    def ask(self, wanted: Help) -> None:
        """Ask for help. While there is no game to give it for, the answer is what stands in the way."""
        self._note_player()
        if self.phase == "playing":
            self.coaching.ask(wanted)
            self._hear_coach()
        elif self.outage:
            self.narrator.answer(self.outage.text)
        else:
            problem = complaint(replace(self._circumstances(), report=self._still_report), asked=True)
            self.narrator.answer(problem.text if problem else self.why_no_game)

    def toggle_pause(self) -> None:
        self.paused = not self.paused
        self.narrator.answer("Paused." if self.paused else "Going on.")
        self._note_player()

    def correct(self, track_id: int, card: Card | None) -> None:
        self.take(self.referee.correct(track_id, card, self.time))
        self.eye.learn(track_id, card)
        self.corrections += 1

    def undo_correction(self) -> None:
        self.take(self.referee.undo_correction(self.time))
        self.eye.unlearn()
        self.corrections -= 1

    def read_anew(self) -> None:
        if self.phase == "gathering":
            self.await_deal()
        self.referee.start_over()
        self.summing_up = False

    def set_rules(self, rules: Rules) -> None:
        """Apply the rules from the next deal, or at once if no move has been made."""
        self.rules = rules
        if not self.ended and (self.phase == "dealing" or (self.phase == "playing" and self._is_untouched)):
            number = self.deal.number if self.deal else None
            self.deal = Deal(Position.parse(str(self.deal.position), rules), number) if self.deal else None
            self.await_deal()

    def new_game(self, deal: Deal | None, must_gather: bool) -> None:
        """End the game. If its cards `must_gather`, the next begins only once they have left the table."""
        self.end_game()
        self.deal, self.summing_up = deal, False
        if not must_gather or self.phase == "dealing":
            self.await_deal()

    def end_game(self) -> None:
        """End it as a win if it is decided, and else as given up."""
        game = self.game
        if not game or self.phase != "playing":
            return
        if not game.won:
            game.given_up = True
        elif not game.position.won:
            game.cleared, game.warning = True, None
            self._emit(Event("won", self.time))
        self._save()
        self.game = replace(game, history=list(game.history), log=list(game.log))
        self.phase, self._abandoned, self.summing_up = "gathering", game, True

    def await_deal(self) -> None:
        """Forget the table. If a deal is wanted, the player is guided to lay it out."""
        position = self.deal.position if self.deal else None
        self.referee = Referee(position.rules if position else self.rules, None, position)
        self.coaching = Coaching(self.coaching.coach)
        self.phase, self.latest, self.corrections = "dealing", None, 0
        self._report = self._still_report = Report()
        self._cleared = self.has_looked = False

    def change_camera(self) -> None:
        """The table is read anew, and the game goes on if it still fits."""
        self.referee.start_over()
        self.frame, self._waves = None, WaveDetector(self._is_hand_empty)
        self._camera_guide, self._has_played = CameraGuide(), False

    def finish(self) -> None:
        game, self.ended = self.game, True
        played_on = bool(game and game.played_on)
        self._emit(Event("end", self.time, game.position if game else None, extra={"played_on": played_on}))
        self._save()

    @property
    def _is_untouched(self) -> bool:
        return bool(self.game and len(self.game.history) == 1)

    @property
    def _is_setting_up(self) -> bool:
        """Whether no card has been played since this camera was chosen, so that it may still be moved."""
        return not (self._has_played or self.ended) and self.phase != "gathering"

    def _take_up(self, game: Game) -> None:
        if self.phase != "dealing":  # the referee has found another game on the table
            self.coaching, self.corrections = Coaching(self.coaching.coach), 0
        if self.resumed:
            self.notify(f"Your game is resumed at move {game.move_count}.")
        elif self.deal:
            game.deal = self.deal.number
        self.game, self.phase, self.deal, self.summing_up = game, "playing", None, False

    def _hear_coach(self) -> None:
        if not (self.game and self.phase == "playing"):
            return
        is_counted = self.winning_moves.consult(self.game)
        may_answer = not (self.has_moved_on or self.outage)
        for event in self.coaching.consult(self.game, self.referee.warning, self.time, may_answer):
            self._emit(event)
            is_counted |= event.kind in ("hint", "nudge") and self.game.count_hint()
        if is_counted:
            self._save()

    def _read_report(self) -> None:
        """Look at how the table stands, and end the game if its cards have been cleared away."""
        report = self._report = self.referee.report()
        self._reported_at = self.time
        if not self.observations[-1].moving:
            self._still_report = report
        if self._is_setting_up:
            self._camera_guide.judge(self.observations[-1])
        if self.phase == "dealing":
            return
        # Once all cards are home, the referee has no column left to miss.
        all_home = bool(self._abandoned and self.phase == "gathering" and self._abandoned.position.won)
        kings = any(mark.card and mark.card.rank == 13 and mark.state != "unseen" for mark in report.marks)
        self._cleared = report.cleared or (all_home and not kings) or bool(self.deal and not report.following)
        if self._cleared and self.game and (self.phase == "gathering" or self.game.won):
            self.end_game()
            self.await_deal()

    def _note_player(self) -> None:
        self._busy_at = self.time
        self.clock.note_player()

    def _circumstances(self) -> Circumstances:
        game = self.game if self.phase == "playing" else None
        return Circumstances(
            game=game,
            is_gathering=self.phase == "gathering",
            is_laying_out=bool(self.deal),
            is_paused=self.paused,
            is_first_deal=not self.game,
            is_resumed=self.resumed,
            table_changes=self._table_changes,
            idle_seconds=self.time - self._busy_at,
            coaching=self.coaching,
            warning=self.referee.warning if game else None,
            report=self._report,
            observation=self.observations[-1] if self.observations else Observation(self.time),
            has_looked=self.has_looked,
            has_moved_on=self.has_moved_on,
            is_steady=self.referee.state == RefereeState.STEADY and not (self.paused or self.outage),
            camera_guide=self._camera_guide if self._is_setting_up else None,
            outage=self.outage,
            settings=self.settings,
        )

    def _emit(self, event: Event) -> None:
        if self.game and event.kind in LOGGED:
            self.narrator.hear(event, self.game)
            if not (self.resumed and event.foul):  # a resumed warning is in the log already
                self.game.log.append(replace(event, time=self.game.seconds))
        cue = cue_for(event, self.coaching.threw_win and self.settings.outlook)
        if cue and not self.settings.muted:
            self.cue = cue
        for listener in self.listeners:
            listener(event)

    def _save(self) -> None:
        if self.archive and self.game and self.phase == "playing" and (warning := self.archive.save(self.game)):
            tell(warning)
            self.notify(warning)
