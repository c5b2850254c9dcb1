"""Stand a laptop on books of several heights, tilt its lid, and see which still tables it reads.

python -m benchmarks.laptop --tables 12 --side opposite --books 20 30 40 --tilts 35 45 55
"""

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product

import cv2

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.solid.laptop import SIDES
from freecell_cam.referee.announcements import fields_of
from freecell_cam.referee.referee import Referee
from freecell_cam.referee.reporting.framing import framing
from freecell_cam.vision.video.watcher import Watcher
from simulation.acting import Moment
from simulation.filming.filmer import Instant, film
from simulation.filming.laptops import still
from simulation.filming.staging import RATE
from simulation.marking import LATEST, same_table


def outcome(side: str, books: int, degrees: int, seed: int) -> Counter[str]:
    """Return whether a game fits into the picture, whether the table is read, and whether the guide calls it good."""
    cv2.setNumThreads(1)
    if not (made := still(seed, 10 * books, degrees, side)):
        return Counter()
    stage, table, position = made
    watcher, referee, boards = Watcher(), Referee(), []
    instants = [Instant(number / RATE, Moment(table.placed()), [], []) for number in range(round(LATEST * RATE))]
    for picture, truth in film(stage, instants):
        observation = watcher.observe(picture, truth.time, referee.need)
        if boards := [fields_of(event)["board"] for event in referee.update(observation) if event.kind == "position"]:
            break
    is_right, advice = bool(boards) and same_table(Position.parse(boards[0]), position), framing(observation)
    is_good = bool(advice and advice.is_good)
    return Counter(fit=1, read=is_right, misread=bool(boards) and not is_right, good=is_good, both=is_good and is_right)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=12, help="every other one has a column of 11 cards")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--side", choices=SIDES, default="opposite", help="where it stands, as the player sees it")
    parser.add_argument("--books", type=int, nargs="+", default=[10, 20, 30, 40], help="centimetres")
    parser.add_argument("--tilts", type=int, nargs="+", default=[30, 35, 40, 45, 50], help="degrees from upright")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.tables)
    with ProcessPoolExecutor(options.jobs) as pool:
        for books, degrees in product(options.books, options.tilts):
            total = sum(pool.map(partial(outcome, options.side, books, degrees), seeds), Counter[str]())
            print(
                f"{books} cm, {degrees}°: {total['fit']} of {len(seeds)} fit, {total['read']} are read and "
                f"{total['misread']} misread; the guide calls {total['good']} good, of which {total['both']} are read",
                flush=True,
            )


if __name__ == "__main__":
    main()
