"""Generate the scenes, train both networks and export them: python -m freecell_cam.models.training"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

from ..scenes.artwork import MissingArtworkError
from . import classifier, dataset, finder


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m freecell_cam.models.training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"), help="scenes and checkpoints; a rerun resumes")
    parser.add_argument("--weights", type=Path, default=Path("models/weights"), help="where the ONNX files go")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--shards", type=int, default=110, help=f"of {dataset.SHARD_SCENES} scenes each")
    parser.add_argument("--finder-steps", type=int, default=18000)
    parser.add_argument("--classifier-steps", type=int, default=34000)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.weights.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        shards = pool.map(partial(dataset.make_shard, options.work, options.seed), range(options.shards))
        try:
            list(tqdm(shards, "scenes", options.shards, unit="shard", disable=None))
        except MissingArtworkError as error:
            sys.exit(str(error))
        jobs = [
            pool.submit(network.train, options.work, options.seed, steps, options.weights)
            for network, steps in ((finder, options.finder_steps), (classifier, options.classifier_steps))
        ]
        for job in jobs:
            job.result()


if __name__ == "__main__":
    main()
