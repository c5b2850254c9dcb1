"""Count how often a look gives each answer in each true state of a card, and write the referee's table of them.

python -m benchmarks.answers DIR…
"""

import argparse
import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np

from freecell_cam.referee.following.answers import COUNTS, Answer, CardState, Look, size_of
from freecell_cam.referee.reading.columns import collide
from freecell_cam.referee.reading.layout import SAME_SPOT
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.plane import Plane
from freecell_cam.vision.video.watcher import Watcher
from simulation.filming import films
from simulation.filming.films import Film, FrameTruth

STATES = list(CardState)[: CardState.OUT_OF_PICTURE]  # No look is made outside the picture.


def true_state(truth: FrameTruth, plane: Plane, card: int, place: np.ndarray, answer: int) -> CardState:
    """Return the card's state as regards that place. One that is there and is not read counts as covered."""
    if not np.linalg.norm(plane.from_pixels(truth.corners[card]).mean(0) - place) < SAME_SPOT:
        return CardState.GONE
    if answer >= Answer.UNCOVERED:
        return CardState.COVERED
    return CardState.HELD if truth.states[card] == films.CardState.HELD else CardState.LYING


def deciding(looks: list[Look]) -> Iterator[Look]:
    """Yield the looks, but not those at the inner cards of a run, since a run is held by its last card."""
    seen = np.reshape([place for _, place, answer in looks if answer < Answer.UNCOVERED], (-1, 2))
    for card, place, answer in looks:
        if answer >= Answer.UNCOVERED or not collide(place[None], seen[seen[:, 1] > place[1]])[0]:
            yield card, place, answer


def counted(film: Film) -> np.ndarray:
    """Return the film's (states, answers) counts."""
    cv2.setNumThreads(1)
    watcher, referee, counts = Watcher(), Referee(), np.zeros((len(STATES), len(Answer)), int)
    for picture, truth in film:
        referee.update(observation := watcher.observe(picture, truth.time, referee.need))
        if observation.plane and observation.looks.time == truth.time:
            for card, place, answer in deciding(referee.cards.answers):
                counts[true_state(truth, observation.plane, card, place, answer), answer] += 1
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, help="folders of films that the other benchmarks have kept")
    parser.add_argument("--table", type=Path, default=Path(str(COUNTS)), help="the file to write")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    found = [Film(path.with_suffix("")) for folder in options.folders for path in sorted(folder.glob("*.json"))]
    totals = {size: np.zeros((len(STATES), len(Answer)), int) for size in (size_of(1), size_of(None))}
    with ProcessPoolExecutor(options.jobs) as pool:
        for film, counts in zip(found, pool.map(counted, found), strict=True):
            totals[size_of(film.label.rank_height)] += counts
    table = {
        size: {
            state.name.lower(): {answer.name.lower(): int(counts[state, answer]) for answer in Answer}
            for state in STATES
        }
        for size, counts in totals.items()
    }
    options.table.write_text(json.dumps(table, indent=2) + "\n")
    print(f"{sum(map(np.sum, totals.values()))} looks in {len(found)} films are counted in {options.table}")


if __name__ == "__main__":
    main()
