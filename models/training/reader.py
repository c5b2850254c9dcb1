"""Training the finder and the classifier together, since the finder's mistakes are lessons for the classifier."""

import math
from functools import partial
from pathlib import Path

import torch
from torch import Tensor, nn

from . import classifier, dataset, finder
from .export import CALIBRATION_BATCHES, CALIBRATION_SHARDS, as_bytes, export
from .loop import DEVICE, Course, Supply, answer, fit
from .networks import Classifier, Finder, started
from .optimiser import Optimiser
from .sampling import Pool

STEPS = 15_000
FIRST_SHARDS, STEPS_PER_SHARD = 400, 80
PICTURES, DECKS = 16, 8  # in a batch, for the finder and for the classifier


def train(work: Path, weights: Path, seed: int, share: float) -> None:
    steps, supply = math.ceil(STEPS * share), Supply(math.ceil(FIRST_SHARDS * share), STEPS_PER_SHARD)
    torch.manual_seed(seed)
    models = started(finder=Finder(), classifier=Classifier()).to(DEVICE, memory_format=torch.channels_last)
    optimisers = [Optimiser(model, gentle=True) for model in models.values()]
    pool, draw = Pool(supply.shards_by(steps) * dataset.SHARD_SCENES, DEVICE), partial(dataset.shard, work, seed)
    course = Course(models, optimisers, partial(_losses, pool, models), draw, pool.put, supply)
    fit(course, steps, work / f"reader-{seed}.pt")

    examples = Pool.of([draw(number) for number in range(min(CALIBRATION_SHARDS, supply.first))])
    torch.manual_seed(seed)
    models["finder"].take_four_channels()
    for name, batch, channels in (("finder", finder.batch, 4), ("classifier", classifier.batch, 3)):
        batches = [as_bytes(batch(examples, 4).pixels, channels) for _ in range(CALIBRATION_BATCHES)]
        export(models[name], batches, weights / f"{name}.onnx")


def _losses(pool: Pool, models: nn.ModuleDict) -> Tensor:
    pictures, cuts = finder.batch(pool, PICTURES), classifier.batch(pool, DECKS)
    return torch.cat(
        [
            finder.losses(pool, pictures, answer(models["finder"], pictures.pixels)),
            classifier.losses(cuts, answer(models["classifier"], cuts.pixels)),
        ]
    )
