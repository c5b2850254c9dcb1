"""Generate the scenes, train the networks and export them: python -m freecell_cam.models.training"""

import argparse
from pathlib import Path

from . import hands, reader, skimmer

PARTS = {"reader": reader.train, "skimmer": skimmer.train, "hands": hands.train}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m freecell_cam.models.training", description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("runs"), help="scenes and checkpoints; a rerun resumes")
    parser.add_argument("--weights", type=Path, default=Path("models/weights"), help="where the ONNX files go")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--share", type=float, default=1, help="of the full amount of work; 0.001 is a smoke test")
    parser.add_argument("--only", choices=PARTS, help="train this part alone")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.weights.mkdir(parents=True, exist_ok=True)
    for part in [options.only] if options.only else PARTS:
        PARTS[part](options.work, options.weights, options.seed, options.share)


if __name__ == "__main__":
    main()
