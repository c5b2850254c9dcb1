"""The coach's words, its analysis and its review, along the wins that its own hints lead to.

python -m benchmarks.coach askings | words | analysis | review | levels
"""

import argparse
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby

from tqdm import tqdm

from freecell_cam import Coach, Move, Position, solve
from freecell_cam.engine.advice import Advice, advice_for
from freecell_cam.engine.analysis import analyse
from freecell_cam.engine.difficulty import difficulty
from freecell_cam.engine.reasons import reason_for
from freecell_cam.engine.review import review_game
from freecell_cam.engine.runs import single_moves
from freecell_cam.engine.stages import stages

from .claims import cards_heard, leaves_one_move, names_the_move, nudge_holds, oddity, reason_holds


def along_hints(position: Position) -> Iterator[tuple[Position, tuple[Move, ...]]]:
    """Yield each position that a player reaches by following every hint, with the hint's way to the win."""
    coach = Coach()
    while hint := coach.hint(position):
        yield position, hint.moves
        position = position.after(hint.move)


def along_advice(position: Position) -> Iterator[tuple[Position, Advice]]:
    """Yield each position in which a player asks who does all that each asking tells, with what it tells."""
    coach = Coach()
    while hint := coach.hint(position):
        advice = advice_for(position, hint)
        yield position, advice
        position = advice.position.after(advice.decision) if advice.decision else advice.position


def askings(deals: int = 30) -> None:
    count: Counter[str] = Counter()
    stretches: Counter[int] = Counter()
    announced: Counter[int] = Counter()
    lengths: list[int] = []
    for deal in _deals(deals):
        asked = list(along_advice(deal))
        told = [advice for _, advice in asked]
        moves = [move for advice in told for move in (*advice.homeward, *advice.plan[:1])]
        positions = list(accumulate(moves, Position.after, initial=deal))
        count.update(won=positions[-1].won, askings=len(asked), moves=len(moves))
        count.update(filter(None, map(oddity, positions, moves)))
        for position, advice in asked:
            count["misheard"] += cards_heard(advice.headline, position) != {move.cards[0] for move in advice.homeward}
            count["false reasons"] += bool(advice.plan) and not reason_holds(
                reason_for(advice.position, advice.plan), advice.position, advice.plan
            )
            count["cautions"] += bool(advice.caution)
            lengths.append(len(f"{advice.text} {advice.caution}".split()))
        start = 0
        for has_room, group in groupby(told, lambda one: one.position.free_cells + one.position.empty_columns > 0):
            length = len(list(group))
            if not has_room:
                stretches[length] += 1
                announced[length] += bool(told[start - 1].caution)
            start += length
    print(f"deals 1-{deals}: {dict(count)}")
    print(f"words in an asking: median {statistics.median(lengths):.0f}, most {max(lengths)}")
    for length, number in sorted(stretches.items()):
        print(f"askings in a row with no room: {length}; stretches: {number}; announced: {announced[length]}")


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
    parts = {part.__name__: part for part in (askings, words, analysis, review, levels)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--deals", type=int, help="fewer, for a quick look")
    options = parser.parse_args()
    parts[options.part](*filter(None, [options.deals]))
