"""Habits by which players hide cards from the camera. Like a disturbance, each does nothing if it has no chance."""

from dataclasses import replace

from freecell_cam.engine.moves import COLUMNS
from freecell_cam.models.scenes.canvas import Placed

from .acting import GRIP
from .disturbances import some_illegal_move
from .script import Script
from .tables import HOME_PILES, SQUASHED_STEP, pile_number

ASIDE = 1.25  # The end of a split column lies this many card widths beside it.


def square_runs(script: Script) -> None:
    """From now on, lay each card right on the card that takes it."""
    script.table.squares_runs = True


def squash_columns(script: Script) -> None:
    """From now on, push the buried part of a long column together whenever it grows."""
    script.table.squashes_from = 6


def close_or_open_a_column(script: Script) -> None:
    """Push a whole column into one pile, or lay a closed one out again."""
    table = script.table
    number = int(script.rng.choice([number for number in range(8) if table.piles[number]] or [0]))
    pile = table.piles[number]
    if len(pile) < 2 or number in table.splits:
        return
    with script.actor.reaching():
        if pile[-1].y - pile[0].y < SQUASHED_STEP * len(pile):
            script.actor.carry(script.position.columns[number], number)
        else:
            script.actor.go((pile[-1].x, pile[-1].y + GRIP))
            pile[:] = [replace(card, x=pile[0].x, y=pile[0].y + depth / 100) for depth, card in enumerate(pile)]
            script.actor.go((pile[-1].x, pile[-1].y + GRIP))
            script.actor.show()
    script.pause(1.5)


def split_column(script: Script) -> None:
    """Lay the end of an outer column beside it."""
    table = script.table
    for number, way, side in ((7, 1, "right"), (0, -1, "left")):
        pile = table.piles[number]
        if len(pile) > 3 and side not in table.sides and not table.strays and number not in table.splits:
            depth = int(script.rng.integers(2, len(pile) - 1))
            with script.actor.reaching():
                script.actor.go((pile[-1].x, pile[-1].y + GRIP))
                table.split(number, depth, way * ASIDE)
                script.actor.go((pile[-1].x, pile[-1].y + GRIP))
                script.actor.show()
            script.pause(1.5)
            return


def cover_a_pile(script: Script) -> None:
    """Put a face-down card on a pile that the next two moves leave alone, and make those and a foul."""
    table, position, used = script.table, script.position, set()
    for step in script.plan[:2]:
        move = step.move(position)
        used |= {pile_number(place, move.cards[0]) for place in (move.source, move.target)}
        position = position.after(move)
    idle = [number for number in (*range(len(COLUMNS)), *HOME_PILES) if table.piles[number] and number not in used]
    if not idle or position.won:
        return
    covered = int(script.rng.choice(idle))
    top = table.piles[covered][-1]
    with script.actor.reaching():
        script.actor.go((top.x, top.y + GRIP))
        table.strays.append(Placed(None, top.x, top.y - 0.05, top.angle, script.back))
        script.actor.show()
    script.pause(2.5)
    script.play(1)
    script.play(1)
    if illegal_move := some_illegal_move(script, (), avoiding=covered):
        script.break_rule(illegal_move)
    with script.actor.reaching():
        script.actor.go((top.x, top.y + GRIP))
        table.strays.pop()
        script.actor.show()
    script.pause()


# These are for whole games, in which each has several chances before every move.
HABITS = {
    "squared": [square_runs] * 12,
    "squashed": [squash_columns] * 12,
    "closed": [close_or_open_a_column] * 3,
    "split": [split_column],
    "covered": [cover_a_pile],
}
