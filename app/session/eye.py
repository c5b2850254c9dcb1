"""The watcher and what it has learned of the deck. `observe` may run on another thread than the rest."""

from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

from ...engine.cards import Card
from ...vision.observation import Need, Observation
from ...vision.reader.memory import DeckMemory, Lesson
from ...vision.video.watcher import Watcher
from ..errors import tell
from ..sources.frames import Frame
from ..store.decks import load_decks, save_decks


class Eye:
    def __init__(self, remembers: bool) -> None:
        """One that `remembers` keeps its lessons between runs. A video must give the same events every time."""
        self.memory = load_decks() if remembers else DeckMemory()
        self._remembers, self._watcher = remembers, Watcher(self.memory)
        self._before: list[tuple[Lesson, ...]] = []  # the memory's lessons before each correction
        self._errands: SimpleQueue[Callable[[], None]] = SimpleQueue()  # done before the next frame is read

    def observe(self, frame: Frame, need: Need) -> Observation:
        while not self._errands.empty():
            self._errands.get()()
        return self._watcher.observe(frame.pixels, frame.time, need)

    def learn(self, track_id: int, card: Card | None) -> None:
        self._errands.put(partial(self._learn, track_id, card))

    def unlearn(self) -> None:
        """The last correction was a slip, which must not be remembered."""
        self._errands.put(self._unlearn)

    def forget_deck(self) -> None:
        """At once, since no frame may come."""
        self.memory.forget()
        self._before = []
        self._errands.put(self._watcher.read_again)
        if warning := save_decks(self.memory):
            raise ValueError(warning)

    def _learn(self, track_id: int, card: Card | None) -> None:
        self._before.append(self.memory.lessons)
        if card:
            self._watcher.teach(track_id, card)
            self._save()

    def _unlearn(self) -> None:
        if self._before:
            self.memory.lessons = self._before.pop()
            self._watcher.read_again()
            self._save()

    def _save(self) -> None:
        if self._remembers and (warning := save_decks(self.memory)):
            tell(warning)
