"""The coach for live play."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from queue import SimpleQueue
from typing import TypeVar

from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.solver import BEAM_WIDTHS, compile_elsewhere, workspace
from ...engine.state import key_of

Result = TypeVar("Result")


class BackgroundCoach(Coach):
    """Searches on a thread of its own, so no call waits: the outlook is `thinking` until it is known."""

    def __init__(self) -> None:
        super().__init__()
        self._history: Sequence[Position] = ()
        self._settled: Sequence[Position] = self._history  # the last history that was searched
        self._jobs: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._closed = False
        threading.Thread(target=self._work, daemon=True, name="coach").start()

    @property
    def searching(self) -> bool:
        return self._history is not self._settled

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        """Other searches run here too, since each thread that searches needs a large workspace."""
        future: Future[Result] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except Exception as error:
                    future.set_exception(error)

        self._jobs.put(run)
        return future

    def close(self) -> None:
        self._closed = True
        self._jobs.put(None)

    def _consider(self, history: Sequence[Position]) -> None:
        if not self._history or key_of(history[-1]) != key_of(self._history[-1]) or len(history) > len(self._history):
            self._history = tuple(history)
            self._jobs.put(self._settle)

    def _settle(self) -> None:
        history = self._history
        if history is not self._settled:
            self._think(history, BEAM_WIDTHS, lambda: self._closed or self._history is not history)
            self._settled = history

    def _work(self) -> None:
        compile_elsewhere()  # while the player deals
        workspace()
        while (job := self._jobs.get()) and not self._closed:
            job()
