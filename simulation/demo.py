"""Film the game that `demo` plays: python -m simulation.demo samples (needs ffmpeg and the `film` extra)"""

import json
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.solid.hand import Hand
from freecell_cam.models.scenes.solid.phone import Quality
from freecell_cam.models.scenes.solid.room import Light

from .filming.filmer import SHUTTER, Instant, film, instants_of
from .filming.films import write_video
from .filming.gestures import wave_instants
from .filming.player import Manner, Player
from .filming.staging import Stage, plain_stage
from .illegal_moves import illegal_moves
from .script import Script, Truth
from .tables import Table
from .waving import Wave

SIZE, RATE = (1440, 1080), 20
DEAL, LEFT_TO_DEAL = 791, 3
# These moves build a run of four, and leave room to move three. The coach's hint is then the last move.
OPENING, HINTED = ("8a", "9H:8", "4b", "48", "4h"), "5h"
WAVE = Wave(centre=(0.6, 1.0), width=2.6, strokes=5, stroke_seconds=0.32)
LAMP = Light(np.array([-1250, 150, 1050]), 0.2, np.array([0.62, 0.72, 0.8]), np.array([0.42, 0.44, 0.47]))
SKIN, SLEEVE = np.array([128, 156, 200]), np.array([104, 78, 52])


def demo() -> tuple[Stage, list[Instant], list[Truth]]:
    """Return the demo's stage, what happens on it frame by frame, and the events that it should give."""
    rng, deck = np.random.default_rng(3), artwork_deck("tigullio")
    table = Table(rng, deck.height, deck.strip, sloppy=0.25)
    manner = Manner(holds=("pinch",), pace=0.95, rests=0, lingers=0, steadies=0, hesitates=0, fumbles=0)
    player = Player(rng, table, RATE, Hand(rng, 0.92, SKIN, SLEEVE, cuff=110), manner)
    script = Script(rng, table, RATE, actor=player)
    _finish_the_deal(script, Position.deal(DEAL))
    for move in OPENING:
        _play(script, move, 0.7)
    too_long = next(bad for bad in illegal_moves(script.position) if bad.rule == "run-too-long")
    script.commit(too_long, seconds=4)
    script.put_back(too_long, seconds=1.8)
    waved = len(player.moments)
    script.pause(WAVE.seconds + 3)
    _play(script, HINTED, 3)

    stage = plain_stage(deck, player.hand, table.corners(script.longest), SIZE)
    room = replace(stage.room, top="walnut", light=LAMP, edge=stage.room.edge - 100, seed=2)
    stage = replace(stage, room=room, quality=Quality(1.05, noise=0.5, blur=0.55, sharpening=0.5, hunting=0))
    instants, waving = instants_of(player, stage), slice(waved, waved + round(WAVE.seconds * RATE))
    times = [instant.time for instant in instants[waving]]
    instants[waving] = wave_instants(instants[waved].moment, WAVE, times[0], times, SHUTTER)
    return stage, instants, script.truth


def _finish_the_deal(script: Script, deal: Position) -> None:
    table, actor, columns = script.table, script.actor, range(4 - LEFT_TO_DEAL, 4)
    script.history = [deal]
    table.lay_out(deal)
    table.take([deal.columns[column][-1] for column in columns])
    actor.show()
    actor.wait(0.5)
    with actor.reaching():
        for column in columns:
            table.put(column, deal.columns[column][-1:])
            actor.show()
        script.expect("position", board=deal)
    script.pause(2.5)


def _play(script: Script, move: str, pause: float) -> None:
    with script.actor.reaching():
        script.move(script.position.move(move))
    script.pause(pause)


def write_demo(folder: Path) -> None:
    stage, instants, truth = demo()
    write_video(folder / "demo.mp4", (picture for picture, _ in film(stage, instants)), RATE, crf=22, preset="medium")
    (folder / "demo.json").write_text(json.dumps(truth, indent=1) + "\n")


if __name__ == "__main__":
    write_demo(Path(sys.argv[1]))
