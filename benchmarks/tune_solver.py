"""Tune the solver's two sets of weights with an evolution strategy, on deals that no benchmark uses.

python -m benchmarks.tune_solver fast|short
"""

import argparse
from collections.abc import Callable

import numpy as np

from freecell_cam.engine import search, workspace
from freecell_cam.engine.position import Position

FIRST_DEAL = 100_001
POPULATION, PARENTS = 20, 6
BEAM = 25


Cost = Callable[[workspace.Workspace, list[Position], np.ndarray], float]


def effort(space: workspace.Workspace, positions: list[Position], weights: np.ndarray) -> float:
    """Mean states looked at, with a cap so that a few hard deals do not drown the rest."""
    varied, total = workspace.variations(weights), 0
    for position in positions:
        spent: list[int] = []

        def stop(spent: list[int] = spent) -> bool:
            spent.append(space.states)
            return len(spent) > 12

        space.first(position, stop, varied)
        total += sum(spent) + space.states
    return total / len(positions)


def length(space: workspace.Workspace, positions: list[Position], weights: np.ndarray) -> float:
    """Mean moves that send no card home."""
    total = 0
    for position in positions:
        won = space.beam(position, lambda: False, BEAM, 45, weights) == search.WON
        total += sum(step.onto != "home" for step in space.steps()) if won else 45
    return total / len(positions)


def tune(start: np.ndarray, cost: Cost, deals: int, generations: int) -> None:
    rng, space = np.random.default_rng(0), workspace.Workspace()
    mean = start.astype(float)
    for generation in range(generations):
        positions = [Position.deal(FIRST_DEAL + generation * deals + i) for i in range(deals)]
        noise = rng.standard_normal((POPULATION // 2, len(mean))) * (abs(mean) + 4)
        trials = np.round(mean + np.vstack([noise, -noise]) * 0.35 * (1 - 0.7 * generation / generations)).astype(int)
        costs = [cost(space, positions, weights) for weights in trials]
        mean = trials[np.argsort(costs)[:PARENTS]].mean(0)
        print(f"{np.median(costs):.2f} {np.round(mean).astype(int).tolist()}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", choices=["fast", "short"])
    parser.add_argument("--generations", type=int, default=30)
    options = parser.parse_args()
    if options.weights == "fast":
        tune(workspace.FAST, effort, 1000, options.generations)
    else:
        tune(workspace.SHORT, length, 100, options.generations)
