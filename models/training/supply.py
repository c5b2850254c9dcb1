"""Drawing scenes on the processor's other cores while a network trains."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from itertools import islice
from multiprocessing import get_context
from typing import Any

import numpy as np
import torch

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


class ScenePool:
    """The newest scenes, held on the training device."""

    def __init__(self, shape: tuple[int, ...], device: torch.device) -> None:
        """The shape begins with the number of scenes, which is a multiple of a shard's."""
        self._scenes, self._added = torch.empty(shape, dtype=torch.uint8, device=device), 0

    def put(self, shard: np.ndarray) -> None:
        first = self._added % len(self._scenes)
        self._scenes[first : first + len(shard)] = torch.from_numpy(shard)
        self._added += len(shard)

    def choose(self, count: int) -> torch.Tensor:
        return self._scenes[torch.randint(min(self._added, len(self._scenes)), (count,), device=self._scenes.device)]
