"""What the filmed benchmarks share: their options, making the films that are missing, and following a film."""

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
from tqdm import tqdm

from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.video.watcher import Watcher
from freecell_cam.vision.video.waves import WaveDetector
from simulation.filming.films import Film, Frame, Label
from simulation.marking import Marks, mark
from simulation.script import Truth

from .replacing import REPLACEMENTS

Order = tuple[str, Callable[[], tuple[Label, Iterable[Frame]]]]  # a film's name, and what makes it


@dataclass(frozen=True)
class Followed:
    name: str
    label: Label
    events: list[Truth]
    waves: list[float]  # when a wave was seen, in seconds

    @property
    def marks(self) -> Marks:
        return mark(self.label.steps, self.events)


def add_film_options(parser: argparse.ArgumentParser, folder: str) -> None:
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--films", type=Path, default=Path("build", folder), help="the folder that keeps the films")
    parser.add_argument("--film-only", action="store_true", help="make the films that are missing, and follow none")
    parser.add_argument("--true", nargs="+", default=[], choices=REPLACEMENTS, help="follow with the truth for these")
    parser.add_argument("--jobs", type=int)


def follow(film: Film, true: Sequence[str] = ()) -> Followed:
    watcher, referee, events, waves = Watcher(), Referee(), [], []
    detector = WaveDetector(referee.is_hand_empty)
    for picture, truth in film:
        observation = watcher.observe(picture, truth.time, referee.need)
        for name in true:
            observation = REPLACEMENTS[name](observation, truth)
        events += [fields_of(event) for event in referee.update(observation)]
        if detector.update(observation):
            waves.append(truth.time)
    return Followed(film.path.name, film.label, events, waves)


def follow_all(options: argparse.Namespace, orders: Sequence[Order]) -> Iterator[Followed]:
    """Yield what is made of each film, which is filmed first if it is missing. With `--film-only`, exit at the end."""
    with ProcessPoolExecutor(options.jobs) as pool:
        jobs = pool.map(partial(_fulfil, options), orders)
        yield from filter(None, tqdm(jobs, total=len(orders), disable=None))
    if options.film_only:
        print(f"{len(orders)} films are in {options.films}")
        raise SystemExit


def print_faults(name: str, conditions: str, marks: Marks, hints: Sequence[float] = ()) -> None:
    if marks.missed or marks.extra or hints:
        print(f"{name}: {conditions}")
    for word, events in (("missed", marks.missed), ("extra", marks.extra)):
        for event in events:
            print(f"{name}: {word}", brief(event))
    for time in hints:
        print(f"{name}: unasked hint at {time:.1f} s", flush=True)


def brief(event: Truth) -> Truth:
    """Return an event's fields without its board, and with its times to a tenth of a second."""
    return {key: round(float(v), 1) if isinstance(v, float) else v for key, v in event.items() if key != "board"}


def _fulfil(options: argparse.Namespace, order: Order) -> Followed | None:
    cv2.setNumThreads(1)
    name, make = order
    film = Film(options.films / name)
    if not film.exists:
        film.write(*make())
    return None if options.film_only else follow(film, options.true)
