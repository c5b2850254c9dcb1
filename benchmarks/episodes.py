"""Follow short scripted episodes, and compare two commits on the same ones.

python -m benchmarks.episodes simulated --count 360 --save before.json
python -m benchmarks.episodes filmed --count 240 --films DIR --against before.json
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from math import comb
from pathlib import Path

from tqdm import tqdm

from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee
from simulation.episodes import KINDS, kind_of, play_episode
from simulation.marking import Marks, mark
from simulation.simulator import Noise, new_script, observations

from .following import add_film_options, follow_all, print_faults

FAULTS = ("late", "wrong", "accusing", "hints")
FIRST_SEED = 100_000  # This keeps the simulated episodes' seeds apart from those of whole games.

Result = dict[str, int]  # an episode's `number`, its `events`, and each of `FAULTS`


def result_of(number: int, events: int, marks: Marks, hints: int = 0) -> Result:
    faults = (marks.late, marks.wrong, marks.false_illegal, hints)
    return {"number": number, "events": events} | dict(zip(FAULTS, faults, strict=True))


def simulated_episode(number: int) -> Result:
    script, referee = new_script(FIRST_SEED + number, layout="any"), Referee()
    play_episode(script, kind_of(number))
    events = [fields_of(event) for seen in observations(script, Noise()) for event in referee.update(seen)]
    return result_of(number, len(script.truth), mark(script.truth, events))


def simulated(options: argparse.Namespace, numbers: range) -> Iterator[Result]:
    with ProcessPoolExecutor(options.jobs) as pool:
        yield from tqdm(pool.map(simulated_episode, numbers), total=len(numbers), disable=None)


def filmed(options: argparse.Namespace, numbers: range) -> Iterator[Result]:
    # This is imported here so that the simulated kind needs no `film` extra.
    from simulation.filming.plays import episode

    orders = [(f"episode-{number}", partial(episode, number)) for number in numbers]
    for number, film in enumerate(follow_all(options, orders), numbers.start):
        print_faults(f"episode {number}", f"{kind_of(number)}, {film.label.conditions}", film.marks, film.waves)
        yield result_of(number, len(film.label.steps), film.marks, len(film.waves))


def print_table(results: list[Result]) -> None:
    print(f"{'':18}" + "".join(f"{name:>10}" for name in ("episodes", "clean", "events", *FAULTS)))
    for kind in (*KINDS, "all"):
        some = [result for result in results if kind in (kind_of(result["number"]), "all")]
        totals, clean = sum(map(Counter, some), Counter[str]()), sum(not _count(result) for result in some)
        print(f"{kind:18}" + "".join(f"{n:10}" for n in (len(some), clean, *(totals[k] for k in ("events", *FAULTS)))))


def print_comparison(before: list[Result], now: list[Result]) -> None:
    """Print the episodes that differ, and how often chance alone would split them so unevenly."""
    old = {result["number"]: _count(result) for result in before}
    changes = {new["number"]: _count(new) - old[new["number"]] for new in now if new["number"] in old}
    better, worse = sum(change < 0 for change in changes.values()), [n for n, change in changes.items() if change > 0]
    differing = better + len(worse)
    tail = sum(comb(differing, n) for n in range(min(better, len(worse)) + 1)) / 2**differing
    print(f"{better} episodes are better and {len(worse)} worse {worse}; sign test p = {min(1, 2 * tail):.2g}")


def _count(result: Result) -> int:
    return result["late"] + result["wrong"] + result["hints"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["simulated", "filmed"])
    parser.add_argument("--count", type=int, default=240)
    parser.add_argument("--save", type=Path, help="a file for each episode's result")
    parser.add_argument("--against", type=Path, help="a file that was saved at another commit")
    add_film_options(parser, "episodes")
    options = parser.parse_args()
    numbers = range(options.first, options.first + options.count)
    results = list((filmed if options.kind == "filmed" else simulated)(options, numbers))
    print_table(results)
    if options.save:
        options.save.write_text(json.dumps(results))
    if options.against:
        print_comparison(json.loads(options.against.read_text()), results)


if __name__ == "__main__":
    main()
