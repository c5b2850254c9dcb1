"""Distilling the skimmer from the classifier that has been written to the weights' folder."""

import math
from functools import partial
from pathlib import Path

import torch
from onnxruntime import InferenceSession, SessionOptions
from torch import Tensor, nn
from torch.nn import functional

from . import classifier, dataset, finder
from .export import CALIBRATION_BATCHES, CALIBRATION_SHARDS, as_bytes, export
from .loop import DEVICE, Course, Supply, answer, fit
from .networks import Skimmer
from .optimiser import Optimiser
from .sampling import Pool

STEPS = 14_000
FIRST_SHARDS, STEPS_PER_SHARD = 100, 100  # the reader's own, so they are drawn only once
PICTURES, DECKS = 2, 8  # in a batch: for the finder to make its mistakes in, and for the skimmer
TEMPERATURE = 2.0  # at which the answers are compared, so that the classifier's second choices are learnt too


def train(work: Path, weights: Path, seed: int, share: float) -> None:
    torch.manual_seed(seed)
    steps, supply = math.ceil(STEPS * share), Supply(math.ceil(FIRST_SHARDS * share), STEPS_PER_SHARD)
    options = SessionOptions()
    options.intra_op_num_threads = 1  # more would spin against torch's
    teachers = {name: InferenceSession(weights / f"{name}.onnx", options) for name in ("finder", "classifier")}
    models = nn.ModuleDict({"skimmer": Skimmer()}).to(DEVICE, memory_format=torch.channels_last)
    pool, skimmer = Pool(supply.shards_by(steps) * dataset.SHARD_SCENES, DEVICE), models["skimmer"]
    losses, draw = partial(_losses, pool, teachers, skimmer), partial(dataset.shard, work, seed)
    course = Course(models, [Optimiser(skimmer, gentle=False)], losses, draw, pool.put, supply)
    fit(course, steps, work / f"skimmer-{seed}.pt")

    examples = Pool.of([draw(number) for number in range(min(CALIBRATION_SHARDS, supply.first))])
    torch.manual_seed(seed)
    batches = [as_bytes(classifier.batch(examples, 4).pixels) for _ in range(CALIBRATION_BATCHES)]
    export(skimmer, batches, weights / "skimmer.onnx")


def _losses(pool: Pool, teachers: dict[str, InferenceSession], skimmer: nn.Module) -> Tensor:
    """How far it is from the classifier in the glyph, the suit, and the other facts."""

    def taught(name: str, pixels: Tensor, channels: int) -> Tensor:
        return torch.from_numpy(teachers[name].run(None, {"pixels": as_bytes(pixels, channels)})[0]).to(DEVICE)

    pictures = finder.batch(pool, PICTURES)
    finder.losses(pool, pictures, taught("finder", pictures.pixels, 4))  # which notes its false findings
    cuts = classifier.batch(pool, DECKS)
    answers = answer(skimmer, cuts.pixels), taught("classifier", cuts.pixels, 3)
    is_asked = cuts.targets.flatten(0, 1)[:, :-1] != classifier.IGNORED
    is_asked[:, 0] = True  # whether it is an index at all is asked of every crop
    gaps = [
        functional.kl_div(ours.log_softmax(1), theirs.softmax(1), reduction="none").sum(1)
        for ours, theirs in zip(*(classifier.heads(logits / TEMPERATURE) for logits in answers), strict=True)
    ]
    glyph, suit, *rest = (torch.stack(gaps, 1) * is_asked).mean(0) * TEMPERATURE**2
    return torch.stack([glyph, suit, 0.3 * torch.stack(rest).sum()])
