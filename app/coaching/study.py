"""A search whose result is shown when it is ready."""

from collections.abc import Callable
from typing import Generic

from ...engine.coach import Coach
from ...engine.solver import Checkpoint
from .background_coach import BackgroundCoach
from .worker import Result, Task


class Study(Generic[Result]):
    """It begins when its result is first wanted, so a run with nothing to show never pays for it."""

    def __init__(self, coach: Coach, job: Callable[[Checkpoint], Result]) -> None:
        self._coach, self._job = coach, job
        self._task: Task[Result] | None = None

    def result(self) -> Result | None:
        """Return None while it is being worked out, and if it has failed."""
        if not self._task and isinstance(self._coach, BackgroundCoach):
            self._task = self._coach.study(self._job)
        elif not self._task:
            self._task = Task(self._job)
            self._task.run()
        future = self._task.future
        return future.result() if future.done() and not (future.cancelled() or future.exception()) else None

    def abandon(self) -> None:
        if self._task:
            self._task.abandon()
