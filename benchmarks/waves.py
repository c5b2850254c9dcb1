"""Film waves, and other things that a hand does over the cards, and see which are taken for a wave.

python -m benchmarks.waves --tables 25 --first 1000 [--keep DIR]
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.decks import random_deck
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.observation import Observation
from freecell_cam.vision.video.observation_log import load_observations, save_observations
from freecell_cam.vision.video.strokes import STROKES
from freecell_cam.vision.video.watcher import Watcher
from freecell_cam.vision.video.waves import WaveDetector
from simulation.acting import Actor
from simulation.fidgeting import FIDGETS
from simulation.film import frames
from simulation.tables import Shot, Table
from simulation.waving import Wave, WaveFilmer
from simulation.webcam import Flaws, margin_of

SIZE = (1280, 720)
RATES = (5, 8, 10, 15, 24, 30)  # frames a second
WAVES_PER_TABLE = 4
FIDGETS_PER_TABLE = 3
IN_TIME = 1.0  # seconds after the fourth stroke's end
BETWEEN = 1.0  # seconds at the least between two gestures, in which the watcher falls idle

Film = Iterable[tuple[float, np.ndarray]]  # each frame with its time


@dataclass(frozen=True)
class Room:
    table: Table
    shot: Shot
    flaws: Flaws


@dataclass(frozen=True)
class Take:
    """One wave of a film."""

    wave: Wave
    rate: int
    begins: float
    ends: float


def random_room(rng: np.random.Generator) -> Room:
    deck = random_deck(rng, held_out=True)
    table = Table(rng, deck.height, deck.strip, sloppy=rng.uniform(0, 0.8))
    table.lay_out(Position.deal(int(rng.integers(1, 32001))))
    flaws = Flaws(sway=rng.random() < 0.25, noise=rng.uniform(1, 5), hunting=rng.uniform(0, 0.7))
    return Room(table, Shot.random(rng, deck, table.corners(11), SIZE, margin_of(SIZE)), flaws)


def plan_waves(seed: int) -> list[Take]:
    rng, takes, clock = np.random.default_rng([11, seed]), [], BETWEEN
    for _ in range(WAVES_PER_TABLE):
        wave = Wave.random(rng)
        takes.append(Take(wave, int(rng.choice(RATES)), clock, clock + wave.seconds + BETWEEN * rng.uniform(1, 1.25)))
        clock = takes[-1].ends
    return takes


def film_waves(seed: int) -> Film:
    """The frames come unevenly, as they do over a network."""
    rng, clock = np.random.default_rng([12, seed]), 0.0
    room = random_room(rng)
    filmer = WaveFilmer(rng, room.shot, room.table, room.flaws)
    for take in plan_waves(seed):
        while clock < take.ends:
            yield clock, filmer.frame(clock, take.wave, take.begins)
            clock += rng.uniform(0.9, 1.1) / take.rate


def fidget_names(seed: int) -> list[str]:
    return [list(FIDGETS)[(FIDGETS_PER_TABLE * seed + number) % len(FIDGETS)] for number in range(FIDGETS_PER_TABLE)]


def film_fidgets(seed: int) -> Film:
    rng = np.random.default_rng([13, seed])
    room = random_room(rng)
    actor = Actor(rng, room.table, int(rng.choice(RATES[:4])))
    for name in fidget_names(seed):
        actor.wait(BETWEEN)
        with actor.reaching():
            FIDGETS[name](actor)
    actor.wait(BETWEEN)
    for number, picture in enumerate(frames(rng, room.shot, actor.moments, actor.rate, room.flaws)):
        yield number / actor.rate, picture


def watch(film: Film) -> Iterator[Observation]:
    watcher, referee = Watcher(), Referee()
    for time, picture in film:
        observation = watcher.observe(picture, time, referee.need)
        referee.update(observation)
        yield observation


def wave_times(keep: Path | None, name: str, film: Film) -> list[float]:
    """Return when waves are seen in the film. One that was kept before is replayed, and not filmed again."""
    path, observations, detector = keep and keep / f"{name}.jsonl.gz", watch(film), WaveDetector()
    if path:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            save_observations(path, list(observations))
        observations = load_observations(path)
    return [observation.time for observation in observations if detector.update(observation)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=25, help=f"each is waved over {WAVES_PER_TABLE} times")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--keep", type=Path, help="a folder for each film's observations, which later runs replay")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    seen = partial(wave_times, options.keep)
    delays, counts = [], Counter[str]()
    for seed in range(options.first, options.first + options.tables):
        times = seen(f"waves-{seed}", film_waves(seed))
        for take in plan_waves(seed):
            fourth = take.begins + take.wave.turn_times[STROKES]
            answers = [round(time - float(fourth), 2) for time in times if take.begins <= time < take.ends]
            counts.update(waves=1, repeated=len(answers) > 1)
            if answers and answers[0] <= IN_TIME:
                delays.append(answers[0])
            if len(answers) != 1 or answers[0] > IN_TIME:
                print(f"table {seed} at {take.begins:.1f} s, {take.rate} frames a second: {answers} for {take.wave}")
        if false := seen(f"fidgets-{seed}", film_fidgets(seed)):
            print(f"table {seed}: false waves at {false} in {fidget_names(seed)}")
        counts.update(fidgets=FIDGETS_PER_TABLE, false=len(false))
    print(f"waves: {len(delays)} of {counts['waves']} answered in time, {counts['repeated']} answered twice")
    print(f"answer after the fourth stroke's end: median {np.median(delays):.2f} s, worst {max(delays):.2f} s")
    print(f"other gestures: {counts['false']} of {counts['fidgets']} taken for a wave")


if __name__ == "__main__":
    main()
