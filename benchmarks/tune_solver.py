"""Tune the solver's weights, on deals that no benchmark uses. It prints what goes into engine/weights.py.

python -m benchmarks.tune_solver greedy|beam
"""

import argparse

import numpy as np

from freecell_cam.engine import search
from freecell_cam.engine.position import Position
from freecell_cam.engine.weights import BEAM, GREEDY
from freecell_cam.engine.workspace import SPRINTS, Workspace

FIRST_DEAL = 100_001
POPULATION, PARENTS, GENERATIONS = 20, 6, 14
RESTART = 1300  # states that a deal goes on to cost when its first sprint fails
CANDIDATES = 90  # for the further sprints
WIDTH, RIVALS = 700, 23  # of the beams that are learned from; nodes that stand for the rest of a level
POINTS = 20  # of score for a factor of e in the odds of lying on the shortest way

rng = np.random.default_rng(0)


def sprints(space: Workspace, deals: list[Position], weights: np.ndarray, expansions: int = SPRINTS[0]) -> np.ndarray:
    """Return for each deal whether the search won, and how many states it looked at: (deals, 2)."""
    return np.array([(space.sprint(deal, weights, expansions) == search.WON, space.states) for deal in deals])


def greedy(space: Workspace, deals: list[Position]) -> None:
    """An evolution strategy finds the first set. Each further one wins most of the deals that are left, per state."""
    mean = GREEDY[0].astype(float)
    for generation in range(GENERATIONS):
        batch = deals[generation % 5 :: 5]
        noise = rng.standard_normal((POPULATION // 2, len(mean))) * (abs(mean) + 4)
        trials = np.round(mean + np.vstack([noise, -noise]) * 0.3 * (1 - 0.6 * generation / GENERATIONS)).astype(int)
        costs = [sprints(space, batch, weights).mean(0) @ (-RESTART, 1) for weights in trials]
        mean = trials[np.argsort(costs)[:PARENTS]].mean(0)
    first = np.round(mean).astype(int)
    print(first.tolist())
    hard = [deal for deal, (won, _) in zip(deals, sprints(space, deals, first), strict=True) if not won]
    shape = CANDIDATES, len(first)
    candidates = np.round(np.resize(GREEDY, shape) * np.exp(rng.normal(0, 0.5, shape))).astype(int)
    for expansions in SPRINTS[1 : len(GREEDY)]:
        if hard:
            results = np.array([sprints(space, hard, weights, expansions) for weights in candidates])
            wins, states = results.sum(1).T
            best = np.argmax(wins / states)
            print(candidates[best].tolist())
            hard = [deal for deal, (won, _) in zip(hard, results[best], strict=True) if not won]


def scores(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    found = np.empty(len(rows), np.int64)
    search.estimates(rows, weights, np.empty(52, np.int64), found)
    return found


def features(rows: np.ndarray) -> np.ndarray:
    """Return how often each weight counts: (rows, weights). A score's eight bytes can count eight at once."""
    counts = []
    for start in range(0, len(BEAM), 8):
        weights = np.zeros(len(BEAM) + 8, np.int64)
        weights[start : start + 8] = 1 << np.arange(0, 64, 8)
        counts.append(scores(rows, weights))
    return np.stack(counts, 1).view(np.uint8)[:, : len(BEAM)]


def contests(space: Workspace) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return, for each level of the beam just won, the node that led to the win and a sample of its rivals.

    The better rivals are sampled more densely, so each comes with the number of nodes that it stands for.
    """
    rows = space.rows[: space.states]
    order, nodes, shares = np.argsort(scores(rows, BEAM)), [], []
    for node in space.path()[:-1]:
        level = order[rows[order, search.DEPTH] == rows[node, search.DEPTH]]
        if rows[node, search.ONTO] != search.HOME and len(level) > 2 * RIVALS:
            span = len(level) / 20 + 1
            ranks = (20 * span ** ((np.arange(RIVALS) + rng.random()) / RIVALS) - 20).astype(int)
            nodes.append(rows[[node, *level[ranks]]])
            shares.append(np.r_[1, (ranks + 20.5) * np.log(span) / RIVALS])
    return nodes, shares


def beam(space: Workspace, deals: list[Position]) -> None:
    """Fit which node of a level leads to the win, by softmax regression with Newton's method."""
    batches = []
    for deal in deals:
        if space.beam(deal, lambda: False, WIDTH, 60) == search.WON:
            nodes, shares = contests(space)
            batches.append((np.array([features(rows) for rows in nodes]), np.array(shares)))
    weights, ridge = BEAM / POINTS, 8
    for _ in range(8):
        gradient, hessian = ridge * weights, ridge * np.eye(len(BEAM))
        for counts, share in batches:
            logits = -(counts @ weights)
            odds = np.exp(logits - logits.max(1, keepdims=True)) * share
            odds /= odds.sum(1, keepdims=True)
            expected = np.einsum("ln,lnw->lw", odds, counts)
            gradient += (counts[:, 0] - expected).sum(0)
            spread = ((counts - expected[:, None]) * np.sqrt(odds)[..., None]).reshape(-1, len(BEAM))
            hessian += spread.T @ spread
        step = np.linalg.solve(hessian, gradient)
        weights = weights - step / max(1, abs(step).max())
    for table in np.split(np.round(weights * POINTS).astype(int), np.cumsum(search.TABLE_SIZES)[:-1]):
        print(table.tolist())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", choices=["greedy", "beam"])
    parser.add_argument("--deals", type=int, help="4,000 for greedy and 1,400 for beam unless given")
    options = parser.parse_args()
    tune, usual = {"greedy": (greedy, 4000), "beam": (beam, 1400)}[options.weights]
    tune(Workspace(), [Position.deal(FIRST_DEAL + number) for number in range(options.deals or usual)])
