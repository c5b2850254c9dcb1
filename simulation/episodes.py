"""Short stretches of play, each about one habit or disturbance. A number always gives the same episode."""

from collections.abc import Callable
from dataclasses import replace

from . import disturbances, habits
from .playthrough import next_moves, winnable_deal
from .script import Script

OFF_THE_EDGE = "off the edge"
# Each kind of episode does one thing before its moves, and another after them.
KINDS: dict[str, tuple[Callable[[Script], None], ...]] = {
    "squared runs": (habits.square_runs, disturbances.foul),
    "squashed columns": (habits.squash_columns, disturbances.foul),
    "split column": (habits.split_column, disturbances.foul),
    "covered pile": (habits.cover_a_pile, disturbances.rest),
    OFF_THE_EDGE: (disturbances.hover, disturbances.foul),
    "foul": (disturbances.lean, disturbances.foul),
    "take-back": (disturbances.hunt, disturbances.take_back),
    "playing on": (disturbances.lamp, disturbances.play_on),
    "swap": (disturbances.bump, disturbances.shuffle),
    "tidying": (disturbances.tidy, disturbances.hover),
    "moved places": (disturbances.move_places, disturbances.foul),
    "play in the dark": (disturbances.black_out, disturbances.play_in_the_dark),
}
TURNS = 3  # The hand comes this often to make moves.
LATEST_START = 50  # An episode begins up to this many moves into its game.


def kind_of(number: int) -> str:
    return list(KINDS)[number % len(KINDS)]


def play_episode(script: Script, kind: str, hand_stays: bool = False) -> None:
    """Act out an episode of that kind, from a position in mid-game."""
    rng, (before, after) = script.rng, KINDS[kind]
    script.actor.now = replace(script.actor.now, arm_angle=rng.uniform(-0.35, 0.25))
    script.actor.clumsiness = rng.uniform(0, 0.04)
    if hand_stays:
        script.actor.stay_on_the_table()
    script.begin(winnable_deal(script), moves_made=int(rng.integers(LATEST_START)))
    script.longest = max(map(len, script.position.columns))
    before(script)
    for _ in range(TURNS):
        if script.plan:
            next_moves(script)
    if script.plan:
        after(script)
    script.actor.wait(2)
    if kind == OFF_THE_EDGE:  # The picture ends in the middle of the card that lay nearest to the player.
        script.table.edge = max(placed.y for moment in script.actor.moments for placed in moment.resting)
