"""A seeded whole game, from the deal to the win, with disturbances."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from freecell_cam.engine.moves import CELLS, COLUMNS
from freecell_cam.engine.plans import Step
from freecell_cam.engine.position import Position

from . import disturbances
from .script import Script
from .tables import HOME_PILES

Disturbance = Callable[[Script], None]

DISTURBANCE_CHANCE = 0.22  # before each move
HABIT_CHANCE = 0.04  # likewise, for each habit
DISTURBANCES: list[Disturbance] = [
    *[disturbances.foul] * 5,
    *[disturbances.hover, disturbances.rest, disturbances.take_back, disturbances.tidy] * 2,
    *[disturbances.bump, disturbances.lamp, disturbances.hunt, disturbances.black_out, disturbances.lean],
    *[disturbances.play_on, disturbances.shuffle, disturbances.play_in_the_dark],
]


def play_through(script: Script, habits: Sequence[Disturbance] = ()) -> None:
    """Act out a whole game. `habits` are more disturbances, each of which comes a few times in it."""
    rng = script.rng
    script.actor.now = replace(script.actor.now, arm_angle=rng.uniform(-0.35, 0.25))
    script.actor.clumsiness = rng.uniform(0, 0.04)
    opening = rng.random()
    if opening < 0.2:  # another game is swept up first
        script.begin(winnable_deal(script), moves_made=int(rng.integers(20)))
        script.play(1)
        _sweep(script)
    script.begin(winnable_deal(script), dealt_in_view=opening < 0.4)
    while not script.position.won:
        if rng.random() < DISTURBANCE_CHANCE:
            DISTURBANCES[rng.integers(len(DISTURBANCES))](script)
        elif "run-too-long" not in script.rules_broken and script.position.run_limit() < 5:
            disturbances.foul(script, "run-too-long")  # few positions allow this foul, so take the first
        for habit in habits:
            if rng.random() < HABIT_CHANCE:
                habit(script)
        next_moves(script)
    script.actor.wait(1.5)


def next_moves(script: Script) -> None:
    step, luck = script.plan[0], script.rng.random()
    move, free = step.move(script.position), [cell for cell in CELLS if not script.position.pile(cell)]
    may_park_an_ace = move.source in COLUMNS and not script.known_cells.isdisjoint(free)
    if step.card.rank == 1 and step.onto == "home" and may_park_an_ace and luck < 0.25:
        script.plan.insert(0, Step(step.card, "cell"))
    elif 1 < len(move.cards) <= len(free) + 1 and luck < 0.25:  # a card at a time
        parked = [Step(card, "cell") for card in move.cards[:0:-1]]
        script.plan[:1] = [*parked, step, *map(Step, move.cards[1:], move.cards)]
    burst = all(step.onto == "home" for step in script.plan)
    script.play(int(script.rng.integers(2, 7)) if burst else int(script.rng.choice([1, 2, 3], p=[0.8, 0.14, 0.06])))
    for number in HOME_PILES:  # a finished suit may be turned face down
        pile = script.table.piles[number]
        if len(pile) == 13 and not script.position.won and script.rng.random() < 0.5:
            with script.actor.reaching():
                script.actor.go((pile[-1].x, pile[-1].y))
                pile[:] = [replace(pile[-1], card=None, picture=script.back)]
                script.actor.show()
            script.fresh_moves.clear()
            script.pause()


def _sweep(script: Script) -> None:
    with script.actor.reaching():
        for number in np.argsort(script.table.starts[:, 0]):
            if script.table.piles[number]:
                script.actor.go(script.table.starts[number], 0.2)
                script.table.piles[number] = []
                script.actor.show()
    script.pause(1.5)


def winnable_deal(script: Script) -> Position:
    while not script.adopt(deal := Position.deal(int(script.rng.integers(1, 32001)))):
        pass
    return deal
