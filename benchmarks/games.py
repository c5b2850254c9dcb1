"""Follow scripted whole games, and hold the events against the scripts.

python -m benchmarks.games simulated --games 1000
python -m benchmarks.games filmed --games 20 --first 100 [--keep DIR]
"""

import argparse
import json
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from freecell_cam.app.session.loops import run_offline
from freecell_cam.app.session.session import Session
from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.engine.coach import Coach
from freecell_cam.referee.referee import Referee
from simulation.film import film_game
from simulation.marking import Marks, mark
from simulation.simulator import simulate

Result = tuple[Marks, int, bool]  # with the number of moves, and whether the win was seen


def simulated(seed: int) -> Result:
    script, marks, referee = simulate(seed)
    return (
        marks,
        sum(step["event"] == "move" for step in script.truth),
        bool(referee.game and referee.game.position.won),
    )


def filmed(keep: Path | None, seed: int) -> Result:
    """Even seeds at 1080p and odd ones at 720p. A film that was kept is not made again."""
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        video = (keep or Path(scratch)) / f"game-{seed}.mp4"
        script = video.with_suffix(".json")
        if not script.exists():
            video.parent.mkdir(parents=True, exist_ok=True)
            script.write_text(json.dumps(film_game(seed, (1280, 720) if seed % 2 else (1920, 1080), video).truth))
        truth, events = json.loads(script.read_text()), []
        session = Session(Referee(), Coach())
        session.listeners.append(lambda event: events.append(event.fields()))
        with closing(VideoFile(str(video))) as source:
            run_offline(source, session)
    won = any(event["event"] == "won" for event in events)
    return mark(truth, events), sum(step["event"] == "move" for step in truth), won


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["simulated", "filmed"])
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--keep", type=Path, help="a folder for the films and their scripts")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.games)
    results = []
    with ProcessPoolExecutor(options.jobs) as pool:
        jobs = pool.map(simulated if options.kind == "simulated" else partial(filmed, options.keep), seeds)
        for seed, result in zip(seeds, tqdm(jobs, total=len(seeds), disable=None), strict=True):
            results.append(result)
            for word, events in (("missed", result[0].missed), ("extra", result[0].extra)):
                for event in events[:3]:
                    print(f"game {seed}: {word}", {k: v for k, v in event.items() if k != "board"}, flush=True)
    marks = [marks for marks, _, _ in results]
    perfect = sum(won and not marks.missed and not marks.extra for marks, _, won in results)
    verdicts = [delay for game in marks for kind, delay in game.delays if kind != "position"]
    readings = [delay for game in marks for kind, delay in game.delays if kind == "position"]
    unread = sum(step["event"] == "position" for game in marks for step in game.missed)
    missed, extra = sum(len(game.missed) for game in marks), sum(len(game.extra) for game in marks)
    print(
        f"games: {perfect} of {len(seeds)} with no wrong event, {sum(won for *_, won in results)} followed to the win"
    )
    print(f"moves: {sum(moves for _, moves, _ in results)}; events missed: {missed}, extra: {extra}")
    print(f"false illegal: {sum(game.false_illegal for game in marks)}")
    print(f"verdict after the hand left: median {np.median(verdicts):.2f} s, worst {max(verdicts):.2f} s")
    print(f"tables read from nothing: {len(readings)}, worst {max(readings):.2f} s; {unread} not within 3 s")


if __name__ == "__main__":
    main()
