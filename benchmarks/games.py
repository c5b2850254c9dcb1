"""Follow scripted games, and hold the events against the scripts. Simulated games are whole, and filmed ones short.

python -m benchmarks.games simulated --games 1000 [--habit squared]
python -m benchmarks.games filmed --games 40 --first 1000 --films DIR [--box | --laptop] [--film-only]
"""

import argparse
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
from tqdm import tqdm

from simulation.habits import HABITS
from simulation.marking import Marks
from simulation.script import Truth
from simulation.simulator import simulate

from .following import add_film_options, follow_all, print_faults


@dataclass(frozen=True)
class Result:
    marks: Marks
    steps: list[Truth]
    conditions: str
    hints: Sequence[float] = ()  # when a wave was seen, though there was none
    is_unfinished: bool = False  # The script won the game, and the referee did not see it won.

    @property
    def is_clean(self) -> bool:
        return not (self.marks.missed or self.marks.extra or self.hints or self.is_unfinished)


def simulated_game(habit: str | None, seed: int) -> Result:
    script, marks, referee = simulate(seed, HABITS[habit] if habit else ())
    return Result(
        marks, script.truth, script.conditions, is_unfinished=not (referee.game and referee.game.position.won)
    )


def simulated(options: argparse.Namespace, seeds: range) -> Iterator[Result]:
    with ProcessPoolExecutor(options.jobs) as pool:
        yield from tqdm(pool.map(partial(simulated_game, options.habit), seeds), total=len(seeds), disable=None)


def filmed(options: argparse.Namespace, seeds: range) -> Iterator[Result]:
    # This is imported here so that the simulated kind needs no `film` extra.
    from simulation.filming import laptops, plays

    name = "game-with-box" if options.box else "game"
    orders = [(f"{name}-{seed}", partial(plays.game, seed, None, options.box)) for seed in seeds]
    if options.laptop:
        orders = [(f"laptop-{seed}", partial(laptops.game, seed)) for seed in seeds]
    for film in follow_all(options, orders):
        yield Result(film.marks, film.label.steps, film.label.conditions, film.waves)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=["simulated", "filmed"])
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--habit", choices=HABITS, help="a way in which the simulated player hides cards")
    set_up = parser.add_mutually_exclusive_group()
    set_up.add_argument("--box", action="store_true", help="lay the deck's box in view of a filmed game")
    set_up.add_argument("--laptop", action="store_true", help="film at 720p, from a laptop on books")
    add_film_options(parser, "games")
    options = parser.parse_args()
    seeds, is_filmed, results = range(options.first, options.first + options.games), options.kind == "filmed", []
    for seed, result in enumerate((filmed if is_filmed else simulated)(options, seeds), options.first):
        results.append(result)
        print_faults(f"game {seed}", result.conditions, result.marks, result.hints)
    marks, steps = [result.marks for result in results], [step for result in results for step in result.steps]
    verdicts = [delay for game in marks for kind, delay in game.delays if kind != "position"] or [np.nan]
    readings = [delay for game in marks for kind, delay in game.delays if kind == "position"]
    missed = [step for game in marks for step in game.missed]
    unread, extra = sum(step["event"] == "position" for step in missed), sum(len(game.extra) for game in marks)
    fouls, uncalled = (sum(bool(step.get("rule")) for step in some) for some in (steps, missed))
    won = "" if is_filmed else f", {sum(not result.is_unfinished for result in results)} followed to the win"
    hints = f"; unasked hints: {sum(len(result.hints) for result in results)}" if is_filmed else ""
    print(f"games: {sum(result.is_clean for result in results)} of {len(seeds)} with no wrong event{won}")
    print(f"moves: {sum(step['event'] == 'move' for step in steps)}; events missed: {len(missed)}, extra: {extra}")
    print(f"fouls called: {fouls - uncalled} of {fouls}")
    print(f"false illegal: {sum(game.false_illegal for game in marks)}{hints}")
    print(f"verdict after the hand left: median {np.median(verdicts):.2f} s, worst {max(verdicts):.2f} s")
    print(f"tables read from nothing: {len(readings)}, worst {max(readings, default=0):.2f} s; {unread} not within 3 s")


if __name__ == "__main__":
    main()
