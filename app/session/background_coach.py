"""The coach for live play."""

import threading
from collections.abc import Sequence

from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.solver import BEAM_WIDTHS, compile_elsewhere, workspace
from ...engine.state import key_of


class BackgroundCoach(Coach):
    """Searches on a thread of its own, so no call waits: the outlook is `thinking` until it is known."""

    def __init__(self) -> None:
        super().__init__()
        self._history: Sequence[Position] = ()
        self._news = threading.Event()
        self.searching = self._closed = False
        threading.Thread(target=self._work, daemon=True, name="coach").start()

    def _consider(self, history: Sequence[Position]) -> None:
        if not self._history or key_of(history[-1]) != key_of(self._history[-1]) or len(history) > len(self._history):
            self._history, self.searching = tuple(history), True
            self._news.set()

    def close(self) -> None:
        self._closed = True
        self._news.set()

    def _work(self) -> None:
        compile_elsewhere()  # while the player deals
        workspace()
        while self._news.wait() and not self._closed:
            self._news.clear()
            self._think(self._history, BEAM_WIDTHS, self._news.is_set)
            self.searching = self._news.is_set()
