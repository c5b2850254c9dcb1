"""The coach for live play."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future

from ...engine.coach import Coach
from ...engine.position import Position
from ...engine.solver import BEAM_WIDTHS, Checkpoint, workspace
from ...engine.state import key_of
from ..errors import tell
from .worker import Result, Task, Worker


class BackgroundCoach(Coach):
    """It searches on a thread of its own, so no call waits: the outlook is `thinking` until it is known."""

    def __init__(self) -> None:
        super().__init__()
        self._history: Sequence[Position] = ()
        self._settled: Sequence[Position] = self._history  # the last history that was searched
        self._closed = False
        self._hints, self._studies = Worker("coach"), Worker("studies")
        self._hints.start(lambda _: workspace())  # the solver is loaded while the player deals

    @property
    def searching(self) -> bool:
        return self._history is not self._settled

    def study(self, job: Callable[[Checkpoint], Result]) -> Task[Result]:
        """Start a search that no hint will have to wait for."""
        return self._studies.start(job)

    def submit(self, job: Callable[[], Result]) -> Future[Result]:
        """Start such a search, and let it run to its end."""
        return self.study(lambda _: job()).future

    def close(self) -> None:
        self._closed = True
        self._hints.close()
        self._studies.close()

    def _consider(self, history: Sequence[Position]) -> None:
        if not self._history or key_of(history[-1]) != key_of(self._history[-1]) or len(history) > len(self._history):
            self._history = tuple(history)
            self._hints.start(lambda _: self._settle())

    def _settle(self) -> None:
        history = self._history
        if history is self._settled:
            return
        try:
            self._think(history, BEAM_WIDTHS, lambda: self._closed or self._history is not history)
        except Exception as error:  # such as a lack of memory; the player must not be left waiting for ever
            self._hopeless.setdefault(key_of(history[-1]), "unknown")
            tell(f"The search for a win failed ({error!r}). I will try again after the next move.")
        self._settled = history
