"""Follow short scripted episodes, and compare two commits on the same ones.

python -m benchmarks.episodes simulated --count 360 --save before.json
python -m benchmarks.episodes filmed --count 240 --films DIR --against before.json
"""

import argparse
import json
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from math import comb
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.observation import Observation
from freecell_cam.vision.video.watcher import Watcher
from simulation.episodes import KINDS, kind_of, play_episode
from simulation.film import CONDITIONS, HABITS, RATE, film_legibly, write_video
from simulation.marking import mark
from simulation.script import Truth
from simulation.simulator import Noise, new_script, observations

FAULTS = ("late", "wrong", "accusing")
FIRST_SEED = 100_000  # This keeps the episodes' seeds apart from those of whole games.


def faults(truth: list[Truth], referee: Referee, seen: Iterator[Observation]) -> dict[str, int]:
    marks = mark(truth, [event.fields() for observation in seen for event in referee.update(observation)])
    return {"events": len(truth), "late": marks.late, "wrong": marks.wrong, "accusing": marks.false_illegal}


def simulated(number: int) -> dict[str, int]:
    script = new_script(FIRST_SEED + number, layout="any")
    play_episode(script, kind_of(number))
    return faults(script.truth, Referee(), observations(script, Noise()))


def filmed(films: Path, number: int) -> dict[str, int]:
    """Follow the episode's video, which is filmed under two hardships unless `films` already holds it."""
    cv2.setNumThreads(1)
    video, truth = films / f"{number}.mp4", films / f"{number}.json"
    if not truth.exists():
        hardships = np.random.default_rng(number).choice([c for c in CONDITIONS if c not in HABITS], 2, replace=False)
        script, pictures = film_legibly(FIRST_SEED + number, (1280, 720), hardships.tolist(), kind_of(number))
        write_video(video, pictures, RATE)
        truth.write_text(json.dumps(script.truth))
    watcher, referee = Watcher(), Referee()
    with closing(VideoFile(str(video))) as frames:
        seen = (watcher.observe(frame.pixels, frame.time, referee.need) for frame in frames)
        return faults(json.loads(truth.read_text()), referee, seen)


def print_table(results: list[dict[str, int]]) -> None:
    print(f"{'':18}" + "".join(f"{name:>10}" for name in ("episodes", "clean", "events", *FAULTS)))
    for kind in (*KINDS, "all"):
        some = [result for number, result in enumerate(results) if kind in (kind_of(number), "all")]
        totals, clean = sum(map(Counter, some), Counter[str]()), sum(not _count(result) for result in some)
        print(f"{kind:18}" + "".join(f"{n:10}" for n in (len(some), clean, *(totals[k] for k in ("events", *FAULTS)))))


def print_comparison(before: list[dict[str, int]], now: list[dict[str, int]]) -> None:
    """Print the episodes that differ, and how often chance alone would split them so unevenly."""
    changes = [_count(new) - _count(old) for old, new in zip(before, now, strict=False)]
    better, worse = sum(change < 0 for change in changes), [n for n, change in enumerate(changes) if change > 0]
    differing = better + len(worse)
    tail = sum(comb(differing, n) for n in range(min(better, len(worse)) + 1)) / 2**differing
    print(f"{better} episodes are better and {len(worse)} worse {worse}; sign test p = {min(1, 2 * tail):.2g}")


def _count(result: dict[str, int]) -> int:
    return result["late"] + result["wrong"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["simulated", "filmed"])
    parser.add_argument("--count", type=int, default=240)
    parser.add_argument("--films", type=Path, default=Path("build/episodes"), help="the folder that keeps the videos")
    parser.add_argument("--save", type=Path, help="a file for each episode's result")
    parser.add_argument("--against", type=Path, help="a file that was saved at another commit")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    if options.kind == "filmed":
        options.films.mkdir(parents=True, exist_ok=True)
    with ProcessPoolExecutor(options.jobs) as pool:
        jobs = pool.map(
            simulated if options.kind == "simulated" else partial(filmed, options.films), range(options.count)
        )
        results = list(tqdm(jobs, total=options.count, disable=None))
    print_table(results)
    if options.save:
        options.save.write_text(json.dumps(results))
    if options.against:
        print_comparison(json.loads(options.against.read_text()), results)


if __name__ == "__main__":
    main()
