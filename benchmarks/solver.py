"""The solver beside Freecell Solver (Debian: freecell-solver-bin), on one core each, start-up left out.

python -m benchmarks.solver speed | length | all-deals | memory
"""

import argparse
import re
import resource
import statistics
import subprocess
import sys
from collections import Counter

from tqdm import tqdm

from freecell_cam import Position, Rules, solve

ROUNDS = 5


def speed(deals: int = 1000) -> None:
    """Print the median time to a first solution, in rounds that take turns with the peer."""
    positions = [Position.deal(number) for number in range(1, deals + 1)]
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours.append(sum(solve(deal).seconds for deal in positions))
        command = ["freecell-solver-range-parallel-solve", "1", str(deals), str(deals), "-l", "lg"]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        start, end = map(float, re.findall(r" at (\d+\.\d+)", report))
        theirs.append(end - start)
    print(f"deals 1-{deals}: ours {statistics.median(ours):.3f} s, fc-solve -l lg {statistics.median(theirs):.3f} s")


def length(deals: int = 100) -> None:
    """A run moved whole is one move, and so is each card sent home."""
    ours, theirs = [], []
    for number in tqdm(range(1, deals + 1), disable=None):
        deal = Position.deal(number)
        ours.append(len(solve(deal, seconds=1).moves))
        command = ["fc-solve", "-m", "-p", "-t", "-l", "mo"]
        report = subprocess.run(command, input=f"{deal}\n", capture_output=True, text=True, check=True).stdout
        theirs.append(len(re.findall("^Move ", report, re.MULTILINE)))
    print(f"deals 1-{deals}: ours {statistics.mean(ours):.1f} moves, fc-solve -l mo {statistics.mean(theirs):.1f}")


def all_deals(deals: int = 32_000) -> None:
    verdicts: Counter[str] = Counter()
    slowest = (0.0, 0)
    for number in tqdm(range(1, deals + 1), disable=None):
        position = Position.deal(number)
        solution = solve(position)
        for move in solution.moves:
            position = position.after(move)  # the readable rules refuse an illegal move
        verdicts["won" if position.won else f"{number} {solution.verdict}"] += 1
        slowest = max(slowest, (solution.seconds, number))
    print(f"deals 1-{deals}: {dict(verdicts)}; the slowest is {slowest[1]}, {slowest[0]:.2f} s")


def memory(deals: int = 3000) -> None:
    """Search until the workspace is full. Letting cards come back makes a lost game vast."""
    rules = Rules(cells=2, from_foundation=True)
    for number in range(1, deals + 1):
        if (verdict := solve(Position.deal(number, rules)).verdict) == "unknown":
            break
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"deal {number} with two cells and --from-foundation is {verdict}; peak {peak:.0f} MB")


if __name__ == "__main__":
    parts = {part.__name__.replace("_", "-"): part for part in (speed, length, all_deals, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--deals", type=int, help="fewer, for a quick look")
    options = parser.parse_args()
    parts[options.part](*filter(None, [options.deals]))
