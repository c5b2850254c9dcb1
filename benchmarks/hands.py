"""Film hands that rest beside a foul, and hands that hold cards still over a column, and see what is judged.

python -m benchmarks.hands resting --tries 100 --first 1000 --films DIR [--laptop] [--film-only]
python -m benchmarks.hands held --tries 100 --first 1000 --films DIR [--laptop] [--film-only]
"""

import argparse
from functools import partial

from simulation.filming import trials
from simulation.filming.trials import Trial
from simulation.marking import mark

from .following import Followed, add_film_options, brief, follow_all, print_faults

TRIES_PER_TABLE = 4
IN_TIME = 1.5  # A foul must be called within so many seconds of the hand's coming to rest.


def resting_failure(film: Followed, trial: Trial) -> str | None:
    """Return what was wrong, unless the foul was called in time."""
    marks = mark([film.label.steps[trial["step"]]], film.events)
    if marks.missed:
        return "not called while the hand rested"
    ((_, delay),) = marks.delays
    return f"called after {delay:.1f} s" if delay > IN_TIME else None


def held_failure(film: Followed, trial: Trial) -> str | None:
    """Return what was wrong, unless the table was known and nothing was judged."""
    if not any(event["event"] == "position" and event["time"] < trial["arrives"] for event in film.events):
        return "the table had not been read"
    judged = [brief(event) for event in film.marks.extra if trial["begins"] <= event["time"] < trial["ends"]]
    return f"judged {judged}" if judged else None


PARTS = {
    "resting": (trials.resting, resting_failure, f"fouls called within {IN_TIME} s beside a resting hand"),
    "held": (trials.held, held_failure, "held cards never judged"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--tries", type=int, default=100, help=f"each seed is a table with {TRIES_PER_TABLE} of them")
    parser.add_argument("--laptop", action="store_true", help="film at 720p, from a laptop on books")
    add_film_options(parser, "hands")
    options = parser.parse_args()
    make, failure_of, passing = PARTS[options.part]
    orders = []
    for seed, left in enumerate(range(options.tries, 0, -TRIES_PER_TABLE), options.first):
        # A last table with fewer tries is another film.
        name = "laptop-" * options.laptop + f"{options.part}-{seed}" + (f"-of-{left}" if left < TRIES_PER_TABLE else "")
        orders.append((name, partial(make, seed, min(left, TRIES_PER_TABLE), options.laptop)))
    tried = passed = accusations = hints = 0
    for film in follow_all(options, orders):
        print_faults(film.name, film.label.conditions, film.marks, film.waves)
        for trial in film.label.trials:
            if failure := failure_of(film, trial):
                print(f"{film.name}: {brief(trial)}: {failure}", flush=True)
            tried, passed = tried + 1, passed + (not failure)
        accusations, hints = accusations + film.marks.false_illegal, hints + len(film.waves)
    print(f"{passing}: {passed} of {tried}")
    print(f"false illegal: {accusations}; unasked hints: {hints}")


if __name__ == "__main__":
    main()
