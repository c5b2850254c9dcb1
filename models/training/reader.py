"""Training the finder and the classifier together, on scenes that are drawn meanwhile."""

import math
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from . import classifier, dataset, finder
from .export import export
from .networks import started
from .optimiser import Optimiser
from .sampling import Pool

STEPS, SHARDS = 3600, 180
PICTURES, DECKS = 12, 6  # in a batch, for the finder and for the classifier
WARM_UP_STEPS = 40
CHECKPOINT_STEPS = 100
CALIBRATION_BATCHES = 16


def train(work: Path, weights: Path, seed: int, share: float) -> None:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    steps, shards = math.ceil(STEPS * share), math.ceil(SHARDS * share)
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)  # the losses are full of them, and they are slow
    models = started().to(device, memory_format=torch.channels_last)
    optimisers = [Optimiser(model) for model in models.values()]
    checkpoint, done = work / f"reader-{seed}.pt", 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, map_location=device)
        models.load_state_dict(saved["models"])
        done = saved["step"]
        torch.manual_seed(seed + done)

    pool, loaded = Pool(shards * dataset.SHARD_SCENES, device), 0
    drawing = ProcessPoolExecutor(max(1, torch.get_num_threads() - 1), get_context("spawn"))
    drawn = drawing.map(partial(dataset.make_shard, work, seed), range(shards))
    recent, began = [], time.monotonic()
    try:
        for step in range(done, steps + 1):
            # The pool grows with the step, not with the clock, so that a run can be repeated.
            while loaded < shards * min(1, 0.4 + step / steps):
                pool.put(loaded * dataset.SHARD_SCENES, *dataset.load_shard(next(drawn)))
                loaded += 1
            if step == done:
                continue
            recent.append(_gradients(pool, models))
            for optimiser in optimisers:
                optimiser.step(min((step - done) / WARM_UP_STEPS, 1, (steps + 1 - step) / (0.7 * steps)))
            if step % CHECKPOINT_STEPS == 0 or step == steps:
                mean = " ".join(f"{loss:.4f}" for loss in torch.stack(recent).mean(0).tolist())
                print(f"reader: step {step} of {steps}, {time.monotonic() - began:.0f} s, losses {mean}", flush=True)
                recent.clear()
                torch.save({"models": models.state_dict(), "step": step}, checkpoint.with_suffix(".partial"))
                checkpoint.with_suffix(".partial").replace(checkpoint)
    finally:
        drawing.shutdown(cancel_futures=True)
    write(models, pool, weights)


def write(models: nn.ModuleDict, pool: Pool, weights: Path) -> None:
    def examples(pixels: Tensor, channels: int) -> np.ndarray:
        return functional.pad(pixels, (0, channels - 3)).round().byte().contiguous().cpu().numpy()

    models["finder"].take_four_channels()
    for name, batch, channels in (("finder", finder.batch, 4), ("classifier", classifier.batch, 3)):
        batches = [examples(batch(pool, 4).pixels, channels) for _ in range(CALIBRATION_BATCHES)]
        export(models[name], batches, weights / f"{name}.onnx")


def _gradients(pool: Pool, models: nn.ModuleDict) -> Tensor:
    pictures, cuts = finder.batch(pool, PICTURES), classifier.batch(pool, DECKS)
    losses = torch.cat(
        [
            finder.losses(pool, pictures, models["finder"](pictures.pixels)),
            classifier.losses(cuts, models["classifier"](cuts.pixels)),
        ]
    )
    losses.sum().backward()
    return losses.detach()
