"""Choosing what to say next, so that a player who only listens can follow the game and hears nothing twice."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import chain

from ...referee.record.events import Event
from ...referee.record.game import Game
from ..view.view import Speech
from .announcements import announce
from .circumstances import Circumstances
from .first_game import Dealing, explanations
from .remarks import complaint, remarks
from .speech import Priority, Remark, Voice

TABLE_EVENTS = ("position", "move", "undo")
RECOVERY = 1.0  # seconds for which a trouble must be over before that is said


class Narrator:
    """Events and answers are said at once. Remarks wait for their turn, and are dropped when they stop being true."""

    def __init__(self) -> None:
        self.notice = ""  # what has just been said that no banner shows
        self._voice = Voice()
        self._events: list[tuple[Event, Game]] = []
        self._answers: list[str] = []
        self._told: set[Hashable] = set()
        self._last_recurring: Hashable = None
        self._true_since: dict[Hashable, float] = {}
        self._was_in_warning = False
        self._outages = 0  # that are over
        self._complained_of: Hashable = None  # the key of a complaint whose end has not been told
        self._first_game: Dealing | None = None  # how it is dealt, while one is being taught

    @property
    def speech(self) -> Speech | None:
        return self._voice.speech

    def hear(self, event: Event, game: Game) -> None:
        self._events.append((event, game))
        if event.kind in TABLE_EVENTS:
            self._voice.drop_stale()
            self._complained_of = None
        if event.kind == "won":
            self._first_game = None

    def answer(self, text: str) -> None:
        """Say this next, whatever is being said."""
        self._answers.append(text)

    def make_way(self) -> None:
        """The player has asked for something else, so what is being said is no longer wanted."""
        self._voice.drop_stale()

    def begin_anew(self, first_game: Dealing | None) -> None:
        """The player has asked for a new game, of which everything may be said again."""
        self._first_game = first_game
        self._told.clear()

    def speak(self, now: Circumstances, time: float) -> str:
        """Return the words that begin at this moment, which are mostly none."""
        self._voice.listen(time)
        if now.warning and now.coaching.hint and any(event.kind == "hint" for event, _ in self._events):
            # The hint gives the foul's reason and remedy, which would otherwise be said twice in one breath.
            self._events = [(event, game) for event, game in self._events if not event.foul]
        answers = [announce(event, game, now, self._was_in_warning) for event, game in self._events] + self._answers
        answers = [text for text in dict.fromkeys(answers) if text]
        self._events, self._answers, self._was_in_warning, self.notice = [], [], bool(now.warning), ""
        rules = explanations(now, self._first_game) if self._first_game else ()
        due = self._due(chain(self._troubles(now), remarks(now, is_taught=bool(self._first_game)), rules), time)
        if answers:  # what comes of an event is said in the same breath
            news = [self._take(remark, now) for remark in due[:1] if remark.priority == Priority.NEWS]
            return self._voice.say(" ".join(dict.fromkeys(answers + news)), Priority.ANSWER, False, time)
        if due and self._voice.has_room_for(due[0].priority):
            return self._voice.say(self._take(due[0], now), due[0].priority, due[0].lasting, time)
        return ""

    def _troubles(self, now: Circumstances) -> Iterator[Remark]:
        """Yield a stopped camera, and the end of whatever the player was last asked to mend."""
        outage_key = ("outage", self._outages)
        if now.outage:
            yield Remark(outage_key, f"{now.outage.text} {now.outage.detail}", Priority.NEWS, lasting=True)
        elif outage_key in self._told:
            yield Remark(("camera", self._outages), "The camera is back.", Priority.NEWS, RECOVERY)
        elif self._complained_of and now.game and now.is_steady and not now.report.problem:
            yield Remark(("in view", self._complained_of), "Now I can see the cards.", Priority.NEWS, RECOVERY)

    def _due(self, true_now: Iterable[Remark], time: float) -> list[Remark]:
        """Return the remarks that have been true for long enough and have not been said, the most urgent first."""
        remarks = list(true_now)
        self._true_since = {remark.key: self._true_since.get(remark.key, time) for remark in remarks}
        due = [
            remark
            for remark in remarks
            if remark.key not in self._told and time - self._true_since[remark.key] >= remark.patience
        ]
        return sorted(due, key=lambda remark: -remark.priority)

    def _take(self, remark: Remark, now: Circumstances) -> str:
        if remark.recurring:
            self._told.discard(self._last_recurring)
            self._last_recurring = remark.key
        self._told.add(remark.key)
        if remark.key == ("camera", self._outages):
            self._outages += 1
        if not now.is_steady and remark == complaint(now):
            self._complained_of = remark.key
        if remark.shown:
            self.notice = remark.text
        return remark.text
