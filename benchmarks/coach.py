"""The coach's words, its analysis and its review, along the wins that its own hints lead to.

python -m benchmarks.coach words | analysis | review | levels
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from tqdm import tqdm

from freecell_cam import Coach, Move, Position, solve
from freecell_cam.engine.analysis import analyse
from freecell_cam.engine.difficulty import difficulty
from freecell_cam.engine.reasons import reason_for
from freecell_cam.engine.review import review_game
from freecell_cam.engine.runs import single_moves
from freecell_cam.engine.stages import stages

from .claims import leaves_one_move, names_the_move, nudge_holds, reason_holds


def along_hints(position: Position) -> Iterator[tuple[Position, tuple[Move, ...]]]:
    """Yield each position that a player reaches by following every hint, with the hint's way to the win."""
    coach = Coach()
    while hint := coach.hint(position):
        yield position, hint.moves
        position = position.after(hint.move)


def words(deals: int = 100) -> None:
    count: Counter[str] = Counter()
    for deal in _deals(deals):
        for position, plan in along_hints(deal):
            reason, stage = reason_for(position, plan), stages(position, plan)[0]
            count["positions"] += 1
            count["false reasons"] += not reason_holds(reason, position, plan)
            count["false nudges"] += not nudge_holds(stage, position)
            count["nudges that name the move"] += names_the_move(stage, position, plan[0])
            count["nudges that leave one move"] += leaves_one_move(stage, position, plan[0])
    print(f"deals 1-{deals}: {dict(count)}")


def analysis(deals: int = 20) -> None:
    """Times are of the processor, so that other programs do not count."""
    seconds: list[float] = []
    verdicts: Counter[str] = Counter()
    for deal in _deals(deals):
        for position, _ in along_hints(deal):
            began = time.process_time()
            verdicts.update(one.verdict for one in analyse(position).moves)
            seconds.append(time.process_time() - began)
    times = f"median {statistics.median(seconds):.3f} s, worst {max(seconds):.2f} s"
    print(f"deals 1-{deals}: {len(seconds)} positions, {times}; moves: {dict(verdicts)}")


def review(deals: int = 100) -> None:
    count: Counter[str] = Counter()
    for deal in _deals(deals):
        whole = [plan[0] for _, plan in along_hints(deal)]
        for name, moves in (("whole", whole), ("card by card", list(single_moves(deal, whole)))):
            found = review_game(list(accumulate(moves, Position.after, initial=deal)))
            count[f"blamed, {name}"] += len(found.costliest + found.losing)
            count[f"miscounted, {name}"] += found.played != len(whole)
    print(f"deals 1-{deals}: {dict(count)}")


def levels(deals: int = 100) -> None:
    found = Counter(difficulty(deal).level for deal in _deals(deals) if solve(deal).verdict == "winnable")
    print(f"deals 1-{deals}: {dict(found)}")


def _deals(count: int) -> Iterator[Position]:
    return map(Position.deal, tqdm(range(1, count + 1), disable=None))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (words, analysis, review, levels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--deals", type=int, help="fewer, for a quick look")
    options = parser.parse_args()
    parts[options.part](*filter(None, [options.deals]))
