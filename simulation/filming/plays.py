"""Short games and episodes, ready to be filmed. A seed always gives the same film."""

from collections.abc import Collection, Iterator
from typing import Any

import numpy as np

from .. import disturbances
from ..episodes import kind_of, play_episode
from ..playthrough import next_moves, winnable_deal
from ..script import Script
from .filmer import film, instants_of
from .films import Frame, Label
from .player import Player
from .staging import Production, produce

Take = tuple[Label, Iterator[Frame]]

LEGAL_MOVES = 16  # With the fouls, their take-backs and the disturbances, a game has about 20 moves.
BRISK_CHANCE = 0.45  # This is the chance that each of two or three cards is lifted as soon as the last is laid.
DISTURBANCES = (
    *[disturbances.hover, disturbances.take_back, disturbances.tidy, disturbances.lean] * 2,
    *[disturbances.bump, disturbances.lamp, disturbances.hunt],
)


def game(seed: int, hardships: Collection[str] | None = None, has_a_box: bool = False) -> Take:
    """Return a stretch from anywhere in a game, with two or three fouls. Odd seeds have ranks of 9 to 14 pixels."""
    return take_of(produce([21, seed], play_a_stretch, seed % 2 == 1, hardships, has_a_box=has_a_box))


def episode(number: int, hardships: Collection[str] | None = None) -> Take:
    """Return an episode of the kind that the number has. About half have ranks of 9 to 14 pixels."""
    small_ranks, hand_stays = (np.random.default_rng([22, number]).random(2) < (0.5, 0.2)).tolist()

    def play(script: Script, _: Player) -> None:
        play_episode(script, kind_of(number), hand_stays)

    return take_of(produce([23, number], play, small_ranks, hardships))


def take_of(production: Production[Any], trials: list[dict[str, Any]] | None = None) -> Take:
    stage, player = production.stage, production.player
    label = Label(production.script.truth, production.describe(), player.rate, stage.rank_height, trials or [])
    return label, film(stage, instants_of(player, stage))


def begin_anywhere(script: Script, moves_left: int) -> None:
    """Lay out a position from a solution that has at least so many moves to go."""
    deal = winnable_deal(script)
    script.begin(deal, moves_made=int(script.rng.integers(max(1, len(script.plan) - moves_left))))
    script.longest = max(map(len, script.position.columns))


def play_a_stretch(script: Script, player: Player) -> None:
    rng = script.rng
    player.clumsiness = rng.uniform(0, 0.03)
    begin_anywhere(script, LEGAL_MOVES + 6)
    # Each interruption comes when so many legal moves have been made.
    interruptions = [disturbances.foul] * int(rng.integers(2, 4))
    interruptions += [DISTURBANCES[i] for i in rng.choice(len(DISTURBANCES), rng.integers(2, 4), replace=False)]
    due = dict(zip(rng.permutation(np.arange(1, LEGAL_MOVES - 2)).tolist(), interruptions, strict=False))
    while script.plan and (made := sum(step.get("rule", "") is None for step in script.truth)) < LEGAL_MOVES:
        if due and min(due) <= made:
            due.pop(min(due))(script)
        elif rng.random() < BRISK_CHANCE:
            script.play(int(rng.choice([2, 2, 3])))
        else:
            next_moves(script)
    player.wait(2.5)
