"""A seeded whole game, from the deal to the win, with disturbances."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from freecell_cam.engine.moves import CELLS, COLUMNS
from freecell_cam.engine.plans import Step
from freecell_cam.engine.position import Position

from . import disturbances
from .script import Script

DISTURBANCE_CHANCE = 0.22  # before each move
DISTURBANCES: list[Callable[[Script], None]] = [
    *[disturbances.foul] * 5,
    *[disturbances.hover, disturbances.rest, disturbances.take_back, disturbances.tidy] * 2,
    *[disturbances.bump, disturbances.lamp, disturbances.hunt, disturbances.black_out, disturbances.lean],
    *[disturbances.play_on, disturbances.shuffle, disturbances.play_in_the_dark],
]


def play_through(script: Script) -> None:
    rng = script.rng
    script.actor.now = replace(script.actor.now, arm_angle=rng.uniform(-0.35, 0.25))
    script.actor.clumsiness = rng.uniform(0, 0.04)
    opening = rng.random()
    if opening < 0.2:  # another game is swept up first
        script.begin(_winnable_deal(script), moves_made=int(rng.integers(20)))
        script.play(1)
        _sweep(script)
    script.begin(_winnable_deal(script), dealt_in_view=opening < 0.4)
    while not script.position.won:
        if rng.random() < DISTURBANCE_CHANCE:
            DISTURBANCES[rng.integers(len(DISTURBANCES))](script)
        elif "run-too-long" not in script.rules_broken and script.position.run_limit() < 5:
            disturbances.foul(script, "run-too-long")  # the chance is rare
        _next_moves(script)
    script.actor.wait(1.5)


def _next_moves(script: Script) -> None:
    step, luck = script.plan[0], script.rng.random()
    move, free = step.move(script.position), [cell for cell in CELLS if not script.position.pile(cell)]
    cells_known = any(card and card.rank > 1 for card in script.position.cells)
    if step.card.rank == 1 and step.onto == "home" and move.source in COLUMNS and free and cells_known and luck < 0.25:
        script.plan.insert(0, Step(step.card, "cell"))
    elif 1 < len(move.cards) <= len(free) + 1 and luck < 0.25:  # a card at a time
        parked = [Step(card, "cell") for card in move.cards[:0:-1]]
        script.plan[:1] = [*parked, step, *map(Step, move.cards[1:], move.cards)]
    burst = all(step.onto == "home" for step in script.plan)
    script.play(int(script.rng.integers(2, 7)) if burst else int(script.rng.choice([1, 2, 3], p=[0.8, 0.14, 0.06])))
    for number in range(12, 16):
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
        for number in range(8):
            script.actor.go((script.table.starts[number, 0], -1), 0.25)
            x = script.table.starts[number, 0]
            for other in np.flatnonzero(abs(script.table.starts[:, 0] - x) < 0.5):
                script.table.piles[other] = []
            script.actor.show()
    script.pause(1.5)


def _winnable_deal(script: Script) -> Position:
    while not script.adopt(deal := Position.deal(int(script.rng.integers(1, 32001)))):
        pass
    return deal
