"""Films of what tells a held card from a lying one. Each has several trials at one table."""

from collections.abc import Iterator
from typing import Any

from freecell_cam.engine.moves import COLUMNS, Move, move_fields
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH
from freecell_cam.models.scenes.solid.grips import HOLDS

from ..disturbances import some_illegal_move
from ..illegal_moves import illegal_moves
from ..script import Script
from ..tables import pile_number
from .laptops import laptop_take
from .player import Player
from .plays import Take, begin_anywhere, take_of
from .staging import produce

Trial = dict[str, Any]  # with when it `begins`, when the hand `arrives` and `leaves`, and when it `ends`

GAPS, HIGHEST = (20, 60), 60  # These are millimetres from the resting hand to the card, and under a held card.
RESTING, HOLDING = 3.0, 10.0  # These are seconds.
RUN_CHANCE, PRESSED_CHANCE = 0.2, 0.25
MOVES_LEFT = 25
RULES = ("wrong-rank", "wrong-colour", "not-a-run", "foundation-order", "from-foundation")


def resting(seed: int, count: int, from_a_laptop: bool = False) -> Take:
    """Return so many fouls, after each of which the empty hand rests on bare table near the fouling cards."""

    def play(script: Script, player: Player) -> list[Trial]:
        begin_anywhere(script, MOVES_LEFT)
        trials: list[Trial] = []
        while len(trials) < count and script.plan:
            if trial := _rest_by_a_foul(script, player):
                trials.append(trial)
            else:
                script.play(1)
        player.wait(1)
        return trials

    if from_a_laptop:
        return laptop_take([24, seed], play)
    production = produce([24, seed], play, small_ranks=seed % 2 == 1)
    return take_of(production, production.played)


def held(seed: int, count: int, from_a_laptop: bool = False) -> Take:
    """Return so many times that cards are held still at a column's end and put back, in each hold by turns."""

    def play(script: Script, player: Player) -> list[Trial]:
        begin_anywhere(script, MOVES_LEFT)
        return [_hold_still(script, player, list(HOLDS)[(seed + number) % len(HOLDS)]) for number in range(count)]

    if from_a_laptop:
        return laptop_take([25, seed], play)
    production = produce([25, seed], play, small_ranks=seed % 2 == 1)
    return take_of(production, production.played)


def _rest_by_a_foul(script: Script, player: Player) -> Trial | None:
    """Act out a trial, if there is a foul with room for a hand beside it."""
    table, gap = script.table, script.rng.uniform(*GAPS)
    for rule in script.rng.permutation(RULES * 3):
        if not (foul := some_illegal_move(script, [rule])):
            continue
        # The foul is tried on the table alone first, to see whether it leaves room.
        cards, piles = foul.move.cards, table.piles
        table.take(cards)
        table.put(foul.pile, cards)
        places, lying, table.piles = table.piles[foul.pile][-len(cards) :], table.placed(), piles
        if player.spot_beside(places, gap, lying):
            break
    else:
        return None
    begins, script.longest = player.time, max(script.longest, len(table.piles[foul.pile]) + len(cards))
    script.rules_broken.append(foul.rule)
    player.carry(cards, foul.pile)
    script.expect("move", None, **move_fields(foul.move), rule=foul.rule)
    places = table.piles[foul.pile][-len(cards) :]
    spot = next(filter(None, (player.spot_beside(places, gap) for _ in range(10))), None)
    player.go_to(spot)
    if spot:
        table.in_view.append((spot.key_frame[:2] / (CARD_WIDTH, -CARD_WIDTH)).tolist())
    arrives, step = player.time, len(script.truth) - 1
    script.pause(RESTING)
    leaves = player.time
    with player.reaching():
        player.carry(cards, pile_number(foul.move.source, cards[0]))
        script.expect("undo", board=script.position)
    script.pause(1.5)
    times = {"begins": begins, "arrives": arrives, "leaves": leaves, "ends": player.time}
    return times | {"step": step, "gap": round(gap)} if spot else None


def _hold_still(script: Script, player: Player, hold: str) -> Trial:
    rng, begins = script.rng, player.time
    moves = list(_moves_between_columns(script))
    wants_legal, wants_run = rng.random() < 0.5, hold in ("slide", "pinch") and rng.random() < 2 * RUN_CHANCE
    order = rng.permutation(len(moves))
    move, rule = max(
        (moves[i] for i in order),
        key=lambda option: ((len(option[0].cards) > 1) == wants_run, (option[1] is None) == wants_legal),
    )
    height = 0.0 if hold == "slide" or rng.random() < PRESSED_CHANCE else rng.uniform(3, HIGHEST)
    source, target = (COLUMNS.index(place) for place in (move.source, move.target))
    script.longest = max(script.longest, len(script.table.piles[target]) + len(move.cards))
    with player.reaching():
        player.lift(move.cards, hold)
        player.hold_over(target, height)
        arrives = player.time
        player.wait(HOLDING)
        player.lay(move.cards, source)
    script.pause(1.2)
    times = {"begins": begins, "arrives": arrives, "leaves": arrives + HOLDING, "ends": player.time}
    return times | move_fields(move) | {"rule": rule, "hold": hold, "height": round(height)}


def _moves_between_columns(script: Script) -> Iterator[tuple[Move, str | None]]:
    """Yield moves from one column's end onto another's, each with the rule that it breaks."""
    position = script.position
    options: list[tuple[Move, str | None]] = [(move, None) for move in position.legal_moves()]
    options += [(foul.move, foul.rule) for foul in illegal_moves(position) if foul.rule != "buried-card"]
    for move, rule in options:
        if move.source in COLUMNS and move.target in COLUMNS and position.pile(move.target):
            yield move, rule
