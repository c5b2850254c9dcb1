"""Choosing what to say next, so that a player who only listens can follow the game and hears nothing twice."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from time import monotonic

from ..preferences import Preferences
from ..view.view import Speech
from .message import Message, Priority, Slot
from .voice import Voice

NOTICE_SECONDS = 8.0


class Narrator:
    """It takes its turns whether or not speech is on, since notices and lessons are written as they are said."""

    def __init__(self, preferences: Preferences) -> None:
        self._preferences, self._voice = preferences, Voice()
        self._replies: list[str] = []  # that are still to be said
        self._last_replies: list[str] = []  # if nothing has been said since
        self._notice = ("", 0.0)  # the last written reply, and its time on the wall clock
        self._told: dict[Hashable, tuple[float, Message]] = {}  # with the time of each, by identity
        self._last_of_topic: dict[Hashable, Message] = {}
        self._true_since: dict[Hashable, float] = {}
        self._sounding: list[Message] = []
        self._has_table_changed = False
        self._time = self._stalled_seconds = 0.0
        self._spoke_at = monotonic()

    @property
    def speech(self) -> Speech | None:
        """Return what is to be heard now."""
        speech, wanted = self._voice.speech, self._preferences
        return replace(speech, voice=wanted.voice, speed=wanted.voice_speed) if speech and wanted.speak else None

    @property
    def reply(self) -> str:
        """Return the written answer to the last command, until it is stale."""
        text, since = self._notice
        return text if monotonic() - since < NOTICE_SECONDS else ""

    def show_reply(self, text: str) -> None:
        self._notice = text, monotonic()

    def queue_reply(self, text: str) -> None:
        """Say this next, whatever is being said."""
        self._replies.append(text)

    def table_changed(self) -> None:
        self._has_table_changed, self._last_replies = True, []
        self.show_reply("")

    def begin_anew(self) -> None:
        """The player has asked for a new game, of which all advice may be given again."""
        self._told = {key: told for key, told in self._told.items() if told[1].priority == Priority.ANSWER}

    def shown_as(self, slot: Slot, messages: Sequence[Message]) -> str:
        """Return the notice or the lesson that was said last, of those that are still true."""
        said = [
            (self._told[message.identity][0], message.written.text)
            for message in messages
            if message.slot == slot and message.written and message.identity in self._told
        ]
        time, text = max(said, default=(0.0, ""))
        return text if slot == "lesson" or self._time - time < NOTICE_SECONDS else ""

    def next_words(self, messages: Sequence[Message], time: float, is_stalled: bool) -> str:
        """Return the words that begin at this moment, which are mostly none.

        `time` is the source's. While that `is_stalled`, sentences still take their time, by the wall clock.
        """
        waited, self._spoke_at = monotonic() - self._spoke_at, monotonic()
        self._stalled_seconds += waited if is_stalled else 0
        self._time = time = time + self._stalled_seconds
        self._voice.expire(time)
        self._cut_short_if_untrue(messages)
        for message in messages:  # Asking has brought its words out before their turn.
            if message.spoken in self._last_replies and not self._is_needless(message):
                self._note_told(message)
        due = self._due(messages)
        # Answers are said in the reverse of the banner's order, so that a cause comes before its effect.
        answers = [message for message in reversed(due) if message.priority == Priority.ANSWER]
        others = due[len(answers) :][:1]
        if answers or self._replies:
            return self._begin(answers + [news for news in others if news.priority == Priority.NEWS], Priority.ANSWER)
        return (
            self._begin(others, others[0].priority) if others and self._voice.has_room_for(others[0].priority) else ""
        )

    def _cut_short_if_untrue(self, messages: Sequence[Message]) -> None:
        if self._has_table_changed:
            true_now = {message.identity for message in messages}
            if not (self._sounding and all(each.is_lasting or each.identity in true_now for each in self._sounding)):
                self._voice.cut_short()
        self._has_table_changed = False

    def _due(self, messages: Sequence[Message]) -> list[Message]:
        """Return the messages that have been true for long enough and have not been said, the most urgent first."""
        wanted = [message for message in messages if message.spoken and not self._is_needless(message)]
        self._true_since = {each.identity: self._true_since.get(each.identity, self._time) for each in wanted}
        due = [message for message in wanted if self._time - self._true_since[message.identity] >= message.delay]
        return sorted(due, key=lambda message: -message.priority)

    def _is_needless(self, message: Message) -> bool:
        last = self._last_of_topic.get(message.topic)
        if message.is_relief:
            return not last or last.is_relief
        if message.recurs:
            return bool(last and last.identity == message.identity and message.identity in self._told)
        return message.identity in self._told

    def _note_told(self, message: Message) -> None:
        self._told[message.identity] = self._time, message
        if message.topic:
            self._last_of_topic[message.topic] = message

    def _begin(self, messages: list[Message], priority: Priority) -> str:
        for message in messages:
            self._note_told(message)
        sentences = dict.fromkeys([*self._replies, *(message.spoken for message in messages)])
        self._sounding, self._last_replies, self._replies = messages, self._replies, []
        return self._voice.begin(" ".join(sentences), priority, self._time, self._preferences.voice_speed)
