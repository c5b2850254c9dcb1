"""Film waves, and other things that a hand does over the cards, and see which are taken for a wave.

python -m benchmarks.waves --tables 25 --first 1000 --films DIR [--film-only]
"""

import argparse
from collections import Counter
from functools import partial

import numpy as np

from freecell_cam.vision.video.strokes import STROKES
from simulation.filming.gestures import WAVES_PER_TABLE, fidgets, waves
from simulation.waving import Wave

from .following import Followed, add_film_options, brief, follow_all

IN_TIME = 1.0  # A wave must be answered within so many seconds of its fourth stroke's end.


def judge_waves(film: Followed, counts: Counter[str]) -> list[float]:
    """Count the film's waves, and return the delays of those that were answered in time."""
    delays = []
    for trial in film.label.trials:
        wave, begins = Wave(**trial["wave"]), trial["begins"]
        fourth = begins + float(wave.turn_times[STROKES])
        answers = [round(time - fourth, 2) for time in film.waves if begins <= time < trial["ends"]]
        counts.update(waves=1, repeated=len(answers) > 1)
        delays += [delay for delay in answers[:1] if delay <= IN_TIME]
        if len(answers) != 1 or answers[0] > IN_TIME:
            print(
                f"{film.name} at {begins:.1f} s, {trial['rate']} frames a second: {answers} for {brief(trial['wave'])}"
            )
    # No card moves in these films.
    counts.update(accusations=film.marks.false_illegal)
    return delays


def judge_fidgets(film: Followed, counts: Counter[str]) -> None:
    for trial in film.label.trials:
        if false := [round(time, 1) for time in film.waves if trial["begins"] <= time < trial["ends"]]:
            print(f"{film.name}: unasked hints at {false} s, for {trial['fidget']}; {film.label.conditions}")
        counts.update(fidgets=1, false=bool(false))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tables", type=int, default=25, help=f"each is waved over {WAVES_PER_TABLE} times")
    add_film_options(parser, "waves")
    options = parser.parse_args()
    seeds = range(options.first, options.first + options.tables)
    orders = [(f"{make.__name__}-{seed}", partial(make, seed)) for seed in seeds for make in (waves, fidgets)]
    delays, counts = [], Counter[str]()
    for film in follow_all(options, orders):
        if film.name.startswith("waves"):
            delays += judge_waves(film, counts)
        else:
            judge_fidgets(film, counts)
    print(f"waves: {len(delays)} of {counts['waves']} answered in time, {counts['repeated']} answered twice")
    if delays:
        print(f"answer after the fourth stroke's end: median {np.median(delays):.2f} s, worst {max(delays):.2f} s")
    print(f"other gestures: {counts['false']} of {counts['fidgets']} taken for a wave")
    print(f"false illegal during waves: {counts['accusations']}")


if __name__ == "__main__":
    main()
