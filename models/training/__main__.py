"""Generate the scenes, train both networks and export them: python -m freecell_cam.models.training"""

import argparse
import math
import shutil
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

from . import classifier, dataset, finder

# Scenes, steps for the finder and steps for the classifier.
ROUNDS = ((55_000, 18_000, 34_000), (12_000, 4_000, 10_000))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m freecell_cam.models.training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"), help="scenes and checkpoints; a rerun resumes")
    parser.add_argument("--weights", type=Path, default=Path("models/weights"), help="where the ONNX files go")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the full amount of work; 0.01 is a smoke test")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.weights.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for second_round, amounts in zip((False, True), ROUNDS, strict=True):
            scenes, *steps = (math.ceil(amount * options.share) for amount in amounts)
            shards = math.ceil(scenes / dataset.SHARD_SCENES)
            make = partial(dataset.make_shard, options.work, options.seed, second_round, scenes // shards)
            made = pool.map(make, range(shards))
            list(tqdm(made, "scenes", shards, unit="shard", disable=None))
            jobs = [
                pool.submit(network.train, options.work, options.seed, count, second_round)
                for network, count in zip((finder, classifier), steps, strict=True)
            ]
            for job in jobs:
                job.result()
    for name in ("finder", "classifier"):
        shutil.copyfile(options.work / f"{name}-2.onnx", options.weights / f"{name}.onnx")


if __name__ == "__main__":
    main()
