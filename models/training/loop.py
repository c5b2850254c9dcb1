"""The training loop of every network: scenes are drawn on the processor's other cores while it runs."""

import os
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from .optimiser import Optimiser

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
WARM_UP_STEPS = 100
COOLING = 0.7  # share of the steps, at the end, over which the pace falls to nothing
CHECKPOINT_STEPS = 500


@dataclass(frozen=True)
class Supply:
    """Scenes come with the step, not with the clock, so that a run can be repeated."""

    first: int  # shards before the first step
    steps_per_shard: int

    def shards_by(self, step: int) -> int:
        return self.first + step // self.steps_per_shard


@dataclass(frozen=True)
class Course:
    models: nn.ModuleDict
    optimisers: Sequence[Optimiser]
    losses: Callable[[], Tensor]  # (n,) of a fresh batch
    draw: Callable[[int], Any]  # the shard of this number; it runs in another process
    put: Callable[[Any], None]  # takes the next shard into the pool
    supply: Supply


def fit(course: Course, steps: int, checkpoint: Path) -> None:
    """Goes on from the checkpoint, if there is one."""
    done, loaded = 0, 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=DEVICE)
        course.models.load_state_dict(saved["models"])
        done = saved["step"]
        torch.manual_seed(torch.initial_seed() + done)
    if done >= steps:
        return
    torch.set_flush_denormal(True)  # the losses are full of them, and they are slow
    recent, began = [], time.monotonic()
    drawing = ProcessPoolExecutor(max(1, torch.get_num_threads() - 1), get_context("spawn"))
    coming = deque(drawing.submit(course.draw, number) for number in range(os.cpu_count() or 1))
    try:
        for step in range(done + 1, steps + 1):
            while loaded < course.supply.shards_by(step):
                coming.append(drawing.submit(course.draw, loaded + len(coming)))
                course.put(coming.popleft().result())
                loaded += 1
            losses = course.losses()
            losses.sum().backward()
            for optimiser in course.optimisers:
                optimiser.step(min((step - done) / WARM_UP_STEPS, 1, (steps + 1 - step) / (COOLING * steps)))
            recent.append(losses.detach())
            if step % CHECKPOINT_STEPS == 0 or step == steps:
                mean = " ".join(f"{loss:.4f}" for loss in torch.stack(recent).mean(0).tolist())
                print(f"{checkpoint.stem}: step {step}, {time.monotonic() - began:.0f} s, losses {mean}", flush=True)
                recent.clear()
                torch.save({"models": course.models.state_dict(), "step": step}, checkpoint.with_suffix(".partial"))
                checkpoint.with_suffix(".partial").replace(checkpoint)
    finally:
        drawing.shutdown(cancel_futures=True)


def answer(model: nn.Module, pixels: Tensor) -> Tensor:
    """Worked out in 16 bits where the machine has them, which takes two thirds of the time."""
    native = (
        torch.cuda.is_bf16_supported() if DEVICE.type == "cuda" else torch.cpu.get_capabilities().get("avx512_bf16")
    )
    with torch.autocast(DEVICE.type, torch.bfloat16, enabled=bool(native)):
        return model(pixels).float()
