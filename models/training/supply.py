"""Drawing scenes on the processor's other cores while a network trains."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import islice
from multiprocessing import get_context
from typing import Any

WORKERS = max(1, (os.cpu_count() or 1) - 1)


@cache
def _workers() -> ProcessPoolExecutor:
    """All the networks share them, since each takes a while to load the artwork."""
    return ProcessPoolExecutor(WORKERS, get_context("spawn"))


class Supply:
    """Shards of scenes in the order of their numbers. The next few are always being drawn."""

    def __init__(self, draw: Callable[[int], Any], numbers: Iterable[int]) -> None:
        self._orders = (_workers().submit(draw, number) for number in numbers)
        self._coming: deque[Future] = deque(islice(self._orders, 2 * WORKERS))

    def __iter__(self) -> Iterator[Any]:
        while self._coming:
            yield self.take()

    @property
    def is_ready(self) -> bool:
        return bool(self._coming) and self._coming[0].done()

    def take(self) -> Any:
        """Wait for the next shard, and return it."""
        self._coming.extend(islice(self._orders, 1))
        return self._coming.popleft().result()

    def close(self) -> None:
        for order in self._coming:
            order.cancel()
