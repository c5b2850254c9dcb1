"""Generate the scenes, train the networks and export them: python -m freecell_cam.models.training"""

import argparse
from pathlib import Path

from .classifier import ClassifierTrainer
from .finder import FinderTrainer
from .hands import HandsTrainer
from .places import PlacesTrainer
from .skimmer import SkimmerTrainer
from .trainer import Run, Trainer

# In the order of training: the finder's mistakes teach the classifier, and the classifier teaches the skimmer.
TRAINERS: list[type[Trainer]] = [FinderTrainer, ClassifierTrainer, SkimmerTrainer, HandsTrainer, PlacesTrainer]
PARTS = {trainer.name: [trainer] for trainer in TRAINERS}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m freecell_cam.models.training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"), help="scenes and checkpoints; a rerun resumes")
    parser.add_argument("--weights", type=Path, default=Path("models/weights"), help="where the ONNX files go")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the full amount of work; 0.001 is a smoke test")
    parser.add_argument("--minutes", type=float, help="train each network for this long instead")
    parser.add_argument("--rate", type=float, default=1, help="multiplies the learning rate; 0.3 suits a short run")
    parser.add_argument("--only", choices=PARTS, help="train this network alone")
    parser.add_argument("--from-nothing", action="store_true", help="start from random weights, not the shipped ones")
    options = vars(parser.parse_args())
    trainers, run = PARTS.get(options.pop("only"), TRAINERS), Run(**options)
    if min(run.share, run.rate) <= 0 or (run.minutes is not None and run.minutes <= 0):
        parser.error("--share, --rate and --minutes must be more than 0")
    run.work.mkdir(parents=True, exist_ok=True)
    run.weights.mkdir(parents=True, exist_ok=True)
    for trainer in trainers:
        trainer(run).train_and_export()


if __name__ == "__main__":
    main()
