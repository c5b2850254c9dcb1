"""A thread that runs searches one after another. Each has a large workspace of its own, so there are few."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from queue import SimpleQueue
from typing import Generic, TypeVar

from ...engine.solver import Checkpoint, compile_elsewhere

Result = TypeVar("Result")
_compiling = threading.Lock()


class Task(Generic[Result]):
    """A job that can be abandoned even after it has begun."""

    def __init__(self, job: Callable[[Checkpoint], Result]) -> None:
        self.future: Future[Result] = Future()
        self._job, self._is_abandoned = job, False

    def abandon(self) -> None:
        self._is_abandoned = True
        self.future.cancel()

    def run(self) -> None:
        if self.future.set_running_or_notify_cancel():
            try:
                self.future.set_result(self._job(self._checkpoint))
            except Exception as error:
                self.future.set_exception(error)

    def _checkpoint(self) -> None:
        if self._is_abandoned:
            raise CancelledError


class Worker:
    """A job that fails gives its error to whoever waits for it, and the thread goes on to the next."""

    def __init__(self, name: str) -> None:
        self._tasks: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._closed = False
        threading.Thread(target=self._work, daemon=True, name=name).start()

    def start(self, job: Callable[[Checkpoint], Result]) -> Task[Result]:
        def once_compiled(checkpoint: Checkpoint) -> Result:
            with _compiling:
                compile_elsewhere()
            return job(checkpoint)

        task = Task(once_compiled)
        self._tasks.put(task.run)
        return task

    def close(self) -> None:
        self._closed = True
        self._tasks.put(None)

    def _work(self) -> None:
        while (run := self._tasks.get()) and not self._closed:
            run()
