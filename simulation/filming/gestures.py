"""Films of waves, and of what a hand does over the cards without waving."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH, to_space
from freecell_cam.models.scenes.solid.grips import pose_of
from freecell_cam.models.scenes.solid.hand import Arm

from ..acting import Moment
from ..script import Script
from ..waving import HAND_LENGTH, Wave, forwards
from .fidgeting import FIDGETS
from .filmer import Instant, film, shutter_of
from .films import Label
from .player import Player
from .plays import Take, take_of
from .staging import produce

RATES = (5, 8, 10, 15, 24, 30)  # These are frames a second.
WAVES_PER_TABLE, FIDGETS_PER_TABLE = 4, 3
BETWEEN = 1.0  # At least so many seconds lie between two gestures, in which the watcher falls idle.
# In millimetres.
HEIGHTS, SHOULDER_HEIGHT, SHOULDER_REACH = (40, 160), 330, 520


class WavingArm:
    """An arm that makes one wave with an open hand, at a height and with a roll of its own."""

    def __init__(self, wave: Wave) -> None:
        rng, self._wave = np.random.default_rng([wave.seed, 2]), wave
        self._height, spread = rng.uniform(*HEIGHTS), rng.random()
        self._pose = spread * pose_of("flat") + (1 - spread) * pose_of("open")
        self._pose[3:5] += rng.uniform((0, 0), (0.25, 0.6))

    def at(self, time: float) -> Arm | None:
        if not (pose := self._wave.pose(time)):
            return None
        tips = pose.wrist + HAND_LENGTH * forwards(pose.hand_angle)
        shoulder = pose.wrist - SHOULDER_REACH / CARD_WIDTH * forwards(pose.arm_angle)
        at = to_space(tips[0], tips[1], self._height + 5 * np.sin(5 * time))
        side = 1 if self._wave.slant < 0 else -1
        return Arm(side, at, -pose.hand_angle, self._pose, to_space(shoulder[0], shoulder[1], SHOULDER_HEIGHT))


def wave_instants(
    table: Moment, wave: Wave, begins: float, times: Sequence[float], shutter: float
) -> Iterator[Instant]:
    waving = WavingArm(wave)
    for time in times:
        arm = waving.at(time - begins)
        later = waving.at(time - begins + shutter) or arm
        yield Instant(time, table, [arm] if arm else [], [later] if arm and later else [])


def waves(seed: int) -> Take:
    """Return waves over a deal, each at a frame rate of its own. The frames come unevenly, as over a network."""
    production = produce([26, seed], _deal, seed % 2 == 1, _hardships(seed), layout="top")
    stage, rng = production.stage, np.random.default_rng([11, seed])
    instants: list[Instant] = []
    trials, begins, clock = [], BETWEEN, 0.0
    for _ in range(WAVES_PER_TABLE):
        wave, rate, times = Wave.random(rng), int(rng.choice(RATES)), []
        ends = begins + wave.seconds + BETWEEN * rng.uniform(1, 1.25)
        while clock < ends:
            times.append(clock)
            clock += rng.uniform(0.9, 1.1) / rate
        instants += wave_instants(production.player.now, wave, begins, times, min(shutter_of(stage), 1 / rate))
        trials.append({"begins": begins, "ends": ends, "rate": rate, "wave": asdict(wave)})
        begins = ends
    return Label([], production.describe(), production.player.rate, stage.rank_height, trials), film(stage, instants)


def fidgets(seed: int) -> Take:
    names = [list(FIDGETS)[(FIDGETS_PER_TABLE * seed + number) % len(FIDGETS)] for number in range(FIDGETS_PER_TABLE)]

    def play(script: Script, player: Player) -> list[dict]:
        _deal(script, player)
        trials = []
        player.wait(BETWEEN)
        for name in names:
            begins = player.time
            with player.reaching():
                FIDGETS[name](player)
            player.wait(BETWEEN)
            trials.append({"begins": begins, "ends": player.time, "fidget": name})
        return trials

    rate = int(np.random.default_rng([13, seed]).choice(RATES[:4]))
    production = produce([27, seed], play, seed % 2 == 1, _hardships(seed), "top", rate)
    return take_of(production, production.played)


def _deal(script: Script, player: Player) -> None:
    script.table.lay_out(Position.deal(int(script.rng.integers(1, 32001))))
    script.longest = 10
    player.show()


def _hardships(seed: int) -> list[str]:
    rng = np.random.default_rng([12, seed])
    return [name for name in ("sway", "dim room") if rng.random() < 0.25]
