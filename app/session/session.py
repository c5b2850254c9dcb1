"""One sitting at the table. It passes observations to the referee, and keeps the state in step with what comes back."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.rules import Rules
from ...engine.state import key_of
from ...referee.announcements import End, Event
from ...referee.record.events import Ended
from ...referee.record.game import Game
from ...referee.referee import Referee
from ...vision.observation import Need, Observation
from ...vision.video.waves import WaveDetector
from ..coaching.help import Request
from ..messages import replies
from ..messages.cues import cue_for
from ..messages.narrator import Narrator
from ..messages.ranking import messages_of
from ..messages.troubles import obstacle
from ..sources.frames import Frame, FrameSource
from ..sources.video_file import VideoFile
from ..state.feed import Feed
from ..state.phases import Dealing, Finished, Gathering, Playing
from ..state.state import State
from ..state.table import Table
from ..store.games import Archive
from ..store.settings import Settings
from ..store.wishes import Deal, Wish, load_wish, save_wish
from ..view.view import Cue, View
from .saving import Saver
from .watching import Eye


class Session:
    """`commands.obey` changes it, and `presenter.present` shows it. Only `eye.observe` may run on another thread."""

    def __init__(
        self,
        coach: Coach,
        rules: Rules | None = None,
        settings: Settings | None = None,
        archive: Archive | None = None,
        deal: Deal | None = None,
        hint_times: Iterable[float] = (),
    ) -> None:
        """With no `rules`, the saved ones hold, and an unfinished game goes on under its own.

        With no `archive`, nothing is resumed and no game is saved. With `deal`, the player is guided to lay it out.
        """
        settings = settings or Settings()
        wish = load_wish() if archive and not deal else Wish(deal)
        self._saved_game = archive.unfinished(rules) if archive and not wish.deal else None
        start = wish.deal or self._saved_game
        rules = rules or settings.rules
        # A deal that was asked for in an earlier sitting may have been forgotten, so a shuffled one will do too.
        wanted = wish.deal.position if wish.deal else None
        referee = Referee(start.position.rules if start else rules, self._saved_game, wanted, takes_any_deal=not deal)
        self.state = State(settings, rules, wish, Table(referee))
        self.eye, self.narrator, self.cue = Eye(remembers=bool(archive)), Narrator(settings), Cue()
        self.saver = Saver(archive) if archive else None
        self.listeners: list[Callable[[Event], None]] = []
        self.illustrate: Callable[[np.ndarray, View], np.ndarray] | None = None  # draws a snapshot's overlay
        self._coach, self._waves = coach, WaveDetector(self._is_hand_empty)
        self._hint_times, self._is_hint_owed = sorted(hint_times), False
        if deal:
            self.wish_for(wish)

    @property
    def need(self) -> Need:
        """Return what the next frame should be searched for."""
        return self.state.table.referee.need

    def see(self, frame: Frame) -> None:
        self.state.feed.frame = frame
        self.update(self.eye.observe(frame, self.need))

    def update(self, observation: Observation) -> None:
        state = self.state
        state.time = observation.time
        state.feed.add(observation)
        if playing := state.playing:
            played = playing.clock.tick(observation)
            playing.game.pass_time(0 if playing.is_paused or state.table.is_bare else played)
        if not state.is_paused:
            self.handle_announcements(state.table.update(observation))
            self._check_camera_and_table(observation)
        if self._waves.update(observation) and state.settings.waves:
            self.ask("hint")
        while self._hint_times and self._hint_times[0] <= state.time:
            del self._hint_times[0]
            self._is_hint_owed = not state.playing  # A time that comes too early gets its hint once the table is read.
            self.ask("hint")
        self.poll()

    def handle_announcements(self, news: list[Event]) -> None:
        """Bring the state in step with what the referee has announced, and pass that on."""
        state, game = self.state, self.state.table.referee.game
        if not (news and game) or (isinstance(state.phase, Gathering) and game is state.phase.abandoned):
            return
        if not (playing := state.playing if game is state.game else self._begin(game)):
            return
        state.changes += 1
        state.table.note_change()
        if news[-1].kind != "position":
            state.feed.guide = None
        playing.table_changed(news, may_tell_of_loss=state.gives("warn"))
        playing.note_player(state.time)
        self.narrator.table_changed()
        for event in news:
            self._emit(event)
        self._poll_coach(playing)
        if game.position.won:
            self.end_game()

    def poll(self) -> None:
        """Ask the coach for news, save, and let the narrator speak. Call it even while no frame comes."""
        state, feed = self.state, self.state.feed
        if state.playing:
            self._poll_coach(state.playing)
        if self.saver:
            self.saver.keep(state.game)
        is_paused_video = state.is_paused and isinstance(feed.source, VideoFile)
        is_stalled = bool(feed.outage or feed.has_ended or is_paused_video or not feed.observations)
        words = self.narrator.next_words(messages_of(state), state.time, is_stalled)
        if words and state.settings.speak:
            self._emit(Event("say", state.time, text=words))

    def ask(self, wanted: Request) -> None:
        """Ask for help. While there is no game to give it for, the answer is what stands in the way."""
        if playing := self.state.playing:
            playing.note_player(self.state.time)
            playing.help.ask(wanted)
            self._poll_coach(playing)
        else:
            self.narrator.queue_reply(obstacle(self.state) or replies.why_no_game(self.state))

    def wish_for(self, wish: Wish) -> None:
        self.state.wish = wish
        if self.saver:
            save_wish(wish)

    def end_game(self) -> None:
        """End it as a win if it is decided, and else as given up."""
        state = self.state
        if not state.playing:
            return
        game = state.playing.game
        if not game.position.won:  # With all cards home, the referee has announced the win already.
            game.apply(Ended())
            if game.is_decided:
                self._emit(Event("won", state.time))
        if game.is_decided and state.wish.first_game:
            self.wish_for(replace(state.wish, first_game=False))
        record = game.copy()  # The referee goes on writing in its own, as the cards are gathered.
        earlier = self.saver.finish(record) if self.saver else None
        state.playing.winning_moves.consult(is_on=False)
        state.phase = Gathering(Finished(record, self._coach, earlier), game)
        self.narrator.table_changed()

    def await_deal(self, old_table: Position | None = None) -> None:
        """Forget the table. If a deal is wanted, the player is guided to lay it out. `old_table` begins no game."""
        state, phase = self.state, self.state.phase
        deal = state.wish.deal.position if state.wish.deal else None
        state.table = Table(Referee(deal.rules if deal else state.rules, None, deal))
        state.phase = Dealing() if isinstance(phase, Playing) else Dealing(phase.last, phase.sums_up, old_table)

    def change_camera(self, source: FrameSource | None) -> None:
        """The table is read anew, and the game goes on if it still fits."""
        self.state.feed, self._waves = Feed(source), WaveDetector(self._is_hand_empty)
        self.state.table.read_anew()

    def finish(self) -> None:
        game = self.state.game
        self.state.feed.has_ended = True
        if self.saver:
            self.saver.close(game)
        self._emit(
            End("end", self.state.time, game.position if game else None, played_on=bool(game and game.played_on))
        )

    def _begin(self, game: Game) -> Playing | None:
        """Take up the game that the referee has found. If it is not the wanted one, look at the table again."""
        state, is_resumed, deal = self.state, game is self._saved_game, self.state.wish.deal
        if isinstance(state.phase, Dealing) and state.phase.is_old_table(game.position):
            state.phase = Gathering(state.phase.last, game, state.phase.sums_up)
            return None
        if is_resumed:
            is_wanted = not (self.saver and self.saver.archive.is_deleted(game.name))
        else:
            is_wanted = isinstance(state.phase, Dealing) if deal else game.position.rules == state.rules
        if not is_wanted:
            self.await_deal()
            return None
        if self.saver and not is_resumed:
            game.name = self.saver.archive.next_name(game.name)
        if deal:
            game.deal = deal.number if key_of(deal.position) == key_of(game.position) else None
            self.wish_for(replace(state.wish, deal=None))
        if not isinstance(state.phase, Dealing):  # The referee has found another game on the table.
            state.table.corrections = 0
        state.phase = playing = Playing(game, self._coach, state.time, is_resumed)
        if self._is_hint_owed:
            playing.help.ask("hint")
            self._is_hint_owed = False
        return playing

    def _poll_coach(self, playing: Playing) -> None:
        state = self.state
        playing.winning_moves.consult(state.shows_winning_moves)
        for event in playing.fate.consult(state.time):
            self._emit(event)
        for event in playing.help.consult(state.time, may_answer=not (state.has_moved_on or state.feed.outage)):
            self._emit(event)

    def _check_camera_and_table(self, observation: Observation) -> None:
        """See how the camera is placed, and whether a game that is won or over has been cleared away."""
        state, guide = self.state, self.state.camera_guide
        if guide:
            guide.watch(observation)
        if not state.table.renew_report(observation):
            return
        if guide:
            guide.judge(observation)
        if state.playing and state.playing.game.is_decided and state.table.is_bare:
            self.end_game()
        if isinstance(state.phase, Gathering) and state.phase.is_over(state.table, bool(state.wish.deal)):
            may_be_hidden = not (state.table.report.cleared or state.wish.deal)
            self.await_deal(state.phase.abandoned.position if may_be_hidden else None)

    def _is_hand_empty(self, since: float, stops: np.ndarray) -> bool | None:
        """Ask the referee, which is another one in each game."""
        return self.state.table.referee.is_hand_empty(since, stops)

    def _emit(self, event: Event) -> None:
        state = self.state
        threw_win = bool(state.playing and state.playing.fate.threw_win)
        if state.settings.sounds and (cue := cue_for(event, threw_win, state.gives("warn"))):
            self.cue = cue
        for listener in self.listeners:
            listener(event)
