"""Follow scripted whole games, and hold the events against the scripts.

python -m benchmarks.games simulated --games 1000 [--habit squared]
python -m benchmarks.games filmed --games 40 --first 1000 [--keep DIR]
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from freecell_cam.referee.referee import Referee
from freecell_cam.vision.video.observation_log import save_observations
from freecell_cam.vision.video.watcher import Watcher
from simulation.film import FULL_HD, RATE, film_legibly
from simulation.habits import HABITS
from simulation.marking import Marks, mark
from simulation.script import Script
from simulation.simulator import simulate


@dataclass(frozen=True)
class Result:
    marks: Marks
    moves: int
    won: bool
    conditions: str


def result_of(script: Script, marks: Marks, referee: Referee) -> Result:
    moves = sum(step["event"] == "move" for step in script.truth)
    return Result(marks, moves, bool(referee.game and referee.game.position.won), script.conditions)


def simulated(habit: str | None, seed: int) -> Result:
    return result_of(*simulate(seed, HABITS[habit] if habit else ()))


def filmed(keep: Path | None, seed: int) -> Result:
    """Odd seeds are filmed at 720p, unless their table is so wide that the ranks would be too small to read."""
    cv2.setNumThreads(1)
    script, pictures = film_legibly(seed, (1280, 720) if seed % 2 else FULL_HD)
    watcher, referee, observations, events = Watcher(), Referee(), [], []
    for number, picture in enumerate(pictures):
        observations.append(watcher.observe(picture, number / RATE, referee.need))
        events += [event.fields() for event in referee.update(observations[-1])]
    if keep:
        keep.mkdir(parents=True, exist_ok=True)
        save_observations(keep / f"game-{seed}.jsonl.gz", observations)
        (keep / f"game-{seed}.json").write_text(json.dumps(script.truth))
    return result_of(script, mark(script.truth, events), referee)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["simulated", "filmed"])
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--habit", choices=HABITS, help="a way in which the simulated player hides cards")
    parser.add_argument("--keep", type=Path, help="a folder for each film's observations and script")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.games)
    results = []
    with ProcessPoolExecutor(options.jobs) as pool:
        jobs = pool.map(
            partial(simulated, options.habit) if options.kind == "simulated" else partial(filmed, options.keep), seeds
        )
        for seed, result in zip(seeds, tqdm(jobs, total=len(seeds), disable=None), strict=True):
            results.append(result)
            if result.marks.missed or result.marks.extra:
                print(f"game {seed}: {result.conditions}")
            for word, events in (("missed", result.marks.missed), ("extra", result.marks.extra)):
                for event in events[:3]:
                    print(f"game {seed}: {word}", {k: v for k, v in event.items() if k != "board"}, flush=True)
    marks = [result.marks for result in results]
    perfect = sum(result.won and not result.marks.missed and not result.marks.extra for result in results)
    verdicts = [delay for game in marks for kind, delay in game.delays if kind != "position"]
    readings = [delay for game in marks for kind, delay in game.delays if kind == "position"]
    unread = sum(step["event"] == "position" for game in marks for step in game.missed)
    missed, extra = sum(len(game.missed) for game in marks), sum(len(game.extra) for game in marks)
    won = sum(result.won for result in results)
    print(f"games: {perfect} of {len(seeds)} with no wrong event, {won} followed to the win")
    print(f"moves: {sum(result.moves for result in results)}; events missed: {missed}, extra: {extra}")
    print(f"false illegal: {sum(game.false_illegal for game in marks)}")
    print(f"verdict after the hand left: median {np.median(verdicts):.2f} s, worst {max(verdicts):.2f} s")
    print(f"tables read from nothing: {len(readings)}, worst {max(readings):.2f} s; {unread} not within 3 s")


if __name__ == "__main__":
    main()
