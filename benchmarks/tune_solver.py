"""Tune the solver's two sets of weights with an evolution strategy, on deals that no benchmark uses.

python benchmarks/tune_solver.py fast|short
"""

import argparse
from collections.abc import Callable

import numpy as np

from freecell_cam.engine import search, workspace
from freecell_cam.engine.position import Position

FIRST_DEAL = 100_001
POPULATION, PARENTS = 20, 6
BEAM = 25


def effort(space: workspace.Workspace, position: Position, weights: np.ndarray) -> float:
    space.run(position, weights, lambda: True)
    return space.states**0.7  # or a few hard deals would drown the rest


def length(space: workspace.Workspace, position: Position, weights: np.ndarray) -> float:
    won = space.run(position, weights, lambda: False, BEAM, bound=45) == search.WON
    return float(space.rows[space.state[search.GOAL], search.DEPTH]) + 1 if won else 45


def tune(start: np.ndarray, cost: Callable[..., float], deals: int, generations: int) -> None:
    rng, space = np.random.default_rng(0), workspace.Workspace()
    mean = start.astype(float)
    for generation in range(generations):
        positions = [Position.deal(FIRST_DEAL + generation * deals + i) for i in range(deals)]
        noise = rng.standard_normal((POPULATION // 2, len(mean))) * (abs(mean) + 4)
        trials = np.round(mean + np.vstack([noise, -noise]) * 0.35 * (1 - 0.7 * generation / generations)).astype(int)
        costs = [np.mean([cost(space, position, weights) for position in positions]) for weights in trials]
        mean = trials[np.argsort(costs)[:PARENTS]].mean(0)
        print(f"{np.median(costs):.2f} {np.round(mean).astype(int).tolist()}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", choices=["fast", "short"])
    parser.add_argument("--generations", type=int, default=30)
    options = parser.parse_args()
    if options.weights == "fast":
        tune(workspace.FAST, effort, 500, options.generations)
    else:
        tune(workspace.SHORT, length, 100, options.generations)
