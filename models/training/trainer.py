"""Ultralytics' trainer and validator, fed with rendered scenes. Each network has a subclass of the trainer."""

import math
from collections import Counter
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader
from ultralytics.engine.trainer import BaseTrainer
from ultralytics.engine.validator import BaseValidator
from ultralytics.nn.tasks import load_checkpoint
from ultralytics.utils import LOGGER, YAML
from ultralytics.utils.torch_utils import strip_optimizer

from .export import Pixels, export
from .networks import Batch, Losses, Network
from .supply import Supply

SHIPPED = Path(__file__).parent  # holds the checkpoints of the shipped weights
STEPS, EPOCH_STEPS = 20_000, 250
FIRST_SHARDS, STEPS_PER_SHARD = 12, 4  # more shards come as they are drawn, but no faster than this
VALIDATION_SHARDS, FIRST_VALIDATION_SHARD = 10, 1_000_000
CALIBRATION_BATCHES, CALIBRATION_SCENES = 32, 8  # of the examples that set the ranges of the 8-bit activations
SMALLER_WITHOUT_GPU = 16  # Batches are this many times smaller there.
LEARNING_RATE = 0.016  # It is for a GPU's batch, and shrinks with the square root of the batch.
SETTINGS = {
    "optimizer": "MuSGD",
    "lrf": 0.005,
    "momentum": 0.9,
    "weight_decay": 3e-4,
    "warmup_epochs": 1,
    "warmup_bias_lr": 0,
    "patience": 0,
    "close_mosaic": 0,
    "deterministic": False,
    "plots": False,
    "exist_ok": True,
}

Counts = dict[str, tuple[Tensor, Tensor]]  # for each measure, how many cases were right and how many there were


@dataclass(frozen=True)
class Run:
    """The options of the training command."""

    work: Path
    weights: Path
    seed: int
    share: float
    minutes: float | None
    rate: float
    from_nothing: bool


class Trainer(BaseTrainer):
    name: str  # of the YAML file, the checkpoint and the ONNX file
    scenes_per_batch: int  # on a GPU
    pixels: Pixels
    losses: Callable[[Tensor, Batch], Losses]
    counts: Callable[[Tensor, Batch], Counts]

    def draw(self) -> Callable[[int], Any]:
        """Return a function that draws the shard of a given number, and can be sent to another process."""
        raise NotImplementedError

    def new_pool(self, shards: int) -> Any:
        """Return an empty pool for up to that many shards."""
        raise NotImplementedError

    def make_batch(self, pool: Any, scenes: int) -> Batch:
        raise NotImplementedError

    def put(self, pool: Any, shard: Any) -> None:
        pool.put(shard)

    def __init__(self, run: Run) -> None:
        self.run, self._steps = run, math.ceil(STEPS * run.share)
        has_gpu = torch.cuda.is_available()
        torch.backends.cudnn.benchmark = True
        start = SHIPPED / f"{self.name}.pt"
        batch = self.scenes_per_batch // (1 if has_gpu else SMALLER_WITHOUT_GPU)
        # A run with other options has another folder, so that a smoke test is not taken for a finished run.
        length = f"{run.minutes:g}min" if run.minutes else self._steps
        folder = run.work.resolve() / f"{self.name}-{run.seed}-{length}{'-from-nothing' * run.from_nothing}"
        settings = SETTINGS | {
            "model": str(Path(__file__).with_name(f"{self.name}.yaml")),
            "pretrained": not run.from_nothing and start.exists() and str(start),
            "save_dir": str(folder),
            "epochs": math.ceil(self._steps / EPOCH_STEPS),
            "time": run.minutes and run.minutes / 60,
            "seed": run.seed,
            "batch": batch,
            "nbs": batch,
            "lr0": run.rate * LEARNING_RATE * math.sqrt(batch / self.scenes_per_batch),
            "amp": has_gpu and "bf16",
        }
        last = folder / "weights/last.pt"
        saved = load_checkpoint(last)[1] if last.exists() else None
        self._is_finished = bool(saved and not 0 < saved["epoch"] + 1 < saved["train_args"]["epochs"])
        if saved and not self._is_finished:
            settings["resume"] = str(last)
        super().__init__(overrides=settings)

    def train_and_export(self) -> None:
        """Write the checkpoint to the work folder, and the ONNX file to the weights'. A broken-off run is resumed."""
        count = math.ceil(VALIDATION_SHARDS * min(1, self.run.share))
        self._validation = self.new_pool(count)
        for shard in Supply(self.draw(), range(FIRST_VALIDATION_SHARD, FIRST_VALIDATION_SHARD + count)):
            self.put(self._validation, shard)
        if not self._is_finished:
            self.train()
        network = load_checkpoint(self.last)[0]
        examples = [self.make_batch(self._validation, CALIBRATION_SCENES)["img"] for _ in range(CALIBRATION_BATCHES)]
        export(network, examples, self.run.weights / f"{self.name}.onnx", self.pixels)
        # A new model, since the trainer's also holds the paths of this machine.
        bare = Network(network.yaml)
        bare.load_state_dict(network.state_dict())
        torch.save({"model": bare.half()}, self.run.work / f"{self.name}.pt")

    def trained(self, name: str) -> Network:
        """Load another network: the last one that was trained in the work folder, or else the shipped one."""
        path = self.run.work / f"{name}.pt"
        return load_checkpoint(path if path.exists() else SHIPPED / path.name, self.device)[0].requires_grad_(False)

    # What follows is what Ultralytics asks of a trainer.

    def get_dataset(self) -> dict[str, Any]:
        return {"train": "rendered", "val": "rendered", "names": {0: self.name}}

    def get_model(self, cfg: str | dict, weights: Network | None = None, verbose: bool = True) -> Network:
        network = Network(cfg if isinstance(cfg, dict) else YAML.load(cfg), self.losses)
        if weights:
            network.load(weights, verbose)
        return network

    def get_dataloader(self, dataset_path: str, batch_size: int, rank: int = 0, mode: str = "train") -> DataLoader:
        """Batches are cut from a pool of scenes on the training device, so the loaders need no workers."""
        if mode == "val":
            count = math.ceil(VALIDATION_SHARDS * min(1, self.run.share))
            return DataLoader([self.make_batch(self._validation, self.batch_size) for _ in range(count)], None)
        first = math.ceil(FIRST_SHARDS * min(1, self.run.share))
        steps_per_shard = STEPS_PER_SHARD * self.scenes_per_batch // batch_size
        shards = FIRST_VALIDATION_SHARD if self.run.minutes else first + self._steps // steps_per_shard
        self._supply, pool, waited = Supply(self.draw(), range(shards)), self.new_pool(shards), 0
        for shard in islice(self._supply, first):
            self.put(pool, shard)

        def next_batch(scenes: list[int]) -> Batch:
            nonlocal waited
            waited += 1
            if waited >= steps_per_shard and self._supply.is_ready:
                self.put(pool, self._supply.take())
                waited = 0
            return self.make_batch(pool, len(scenes))

        epoch: Any = range(min(self._steps, EPOCH_STEPS) * batch_size)
        return DataLoader(epoch, batch_size, collate_fn=next_batch)

    def get_validator(self) -> BaseValidator:
        return _Validator(self)

    def progress_string(self) -> str:
        return "".join(f"{word:>11}" for word in (self.name, "memory", *self.loss_names, "pictures", "width"))

    def final_eval(self) -> None:
        """Mark the checkpoint as finished. The last epoch's validation stands, and is not repeated from files."""
        self._supply.close()
        strip_optimizer(self.last)


class _Validator(BaseValidator):
    """Measures the shares that a trainer's `counts` name, on scenes that are not trained on."""

    def __init__(self, trainer: Trainer) -> None:
        super().__init__(trainer.test_loader, trainer.save_dir, copy(trainer.args))
        self._counts, self.metrics = trainer.counts, SimpleNamespace(keys=[])

    def init_metrics(self, model: Network) -> None:
        self._right: Counter[str] = Counter()
        self._cases: Counter[str] = Counter()

    def update_metrics(self, preds: Tensor, batch: Batch) -> None:
        for name, (right, cases) in self._counts(preds.float(), batch).items():
            self._right[name] += int(right.sum())
            self._cases[name] += int(cases.sum())

    def get_stats(self) -> dict[str, float]:
        shares = {f"metrics/{name}": self._right[name] / max(1, cases) for name, cases in self._cases.items()}
        return shares | {"fitness": sum(shares.values()) / len(shares)}

    def print_results(self) -> None:
        LOGGER.info(", ".join(f"{name} {share:.4f}" for name, share in self.get_stats().items()))
