"""The watcher and what it has learned of the deck. `observe` may run on another thread than the rest."""

import threading
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue

from ...engine.cards import Card
from ...vision.observation import Need, Observation
from ...vision.reader.memory import DeckMemory, Template
from ...vision.video.watcher import Watcher
from ..errors import tell
from ..sources.frames import Frame
from ..store.decks import load_decks, save_decks


class Eye:
    def __init__(self, remembers: bool) -> None:
        """With `remembers`, corrections are kept between runs. A video must give the same events every time."""
        self.memory = load_decks() if remembers else DeckMemory()
        self._remembers, self._watcher = remembers, Watcher(self.memory)
        self._undo_stack: list[tuple[Template, ...]] = []  # the memory's templates before each correction
        self._pending_commands: SimpleQueue[Callable[[], None]] = SimpleQueue()  # run before the next frame is read
        self._times_forgotten = 0  # a correction counts only while this is what it was when the player made it
        self._saving = threading.Lock()

    def observe(self, frame: Frame, need: Need) -> Observation:
        while not self._pending_commands.empty():
            self._pending_commands.get()()
        return self._watcher.observe(frame.pixels, frame.time, need)

    def learn(self, track_id: int, card: Card | None) -> None:
        self._pending_commands.put(partial(self._learn, track_id, card, self._times_forgotten))

    def unlearn(self) -> None:
        """Take back what the last correction taught, since it was a slip."""
        self._pending_commands.put(self._unlearn)

    def forget_deck(self) -> None:
        """Forget at once, since no frame may come. Corrections that are still on their way teach nothing."""
        with self._saving:
            self._times_forgotten += 1
            self.memory.forget()
            self._undo_stack.clear()
            self._pending_commands.put(self._watcher.read_again)
            if warning := save_decks(self.memory):
                raise ValueError(warning)

    def _learn(self, track_id: int, card: Card | None, times_forgotten: int) -> None:
        before = self.memory.templates
        if card and times_forgotten == self._times_forgotten:
            self._watcher.teach(track_id, card)  # this is slow, so `forget_deck` does not wait for it
        with self._saving:
            if times_forgotten == self._times_forgotten:
                self._undo_stack.append(before)
                self._save_change(before)
            else:
                self.memory.forget()

    def _unlearn(self) -> None:
        with self._saving:
            if self._undo_stack:
                before, self.memory.templates = self.memory.templates, self._undo_stack.pop()
                self._watcher.read_again()
                self._save_change(before)

    def _save_change(self, before: tuple[Template, ...]) -> None:
        if self._remembers and self.memory.templates != before and (warning := save_decks(self.memory, before)):
            tell(warning)
