"""Render samples/rendered-*: python -m simulation.samples samples (needs ffmpeg and the `film` extra)"""

import json
import sys
from pathlib import Path

import cv2
import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.solid.hand import Hand

from .filming.filmer import film, instants_of
from .filming.films import write_video
from .filming.player import Manner, Player
from .filming.staging import plain_stage
from .illegal_moves import illegal_moves
from .script import Script
from .stills import random_table
from .tables import Table

SIZE, RATE = (1920, 1080), 15
DEAL = 617
STILLS = {"deal": 1, "mid-game": 3, "from-opposite": 4}  # seeds


def write_game(folder: Path) -> None:
    rng = np.random.default_rng(4)
    deck = artwork_deck("atlasnye")
    table = Table(rng, deck.height, deck.strip * 1.1, sloppy=0.4)
    player = Player(rng, table, RATE, Hand.random(rng), Manner(pace=0.9, hesitates=0, fumbles=0))
    script = Script(rng, table, RATE, actor=player)
    script.begin(Position.deal(DEAL), moves_made=6)
    for count in (1, 1, 2):
        script.play(count)
        script.pause(0.4)
    script.break_rule(next(bad for bad in illegal_moves(script.position) if bad.rule == "wrong-colour"), seconds=2.5)
    while not any(len(step.get("cards", ())) > 1 for step in script.truth):
        script.play(1)
    script.play(1)
    script.pause(2.5)
    stage = plain_stage(deck, player.hand, table.corners(script.longest + 2), SIZE)
    pictures = (picture for picture, _ in film(stage, instants_of(player, stage)))
    write_video(folder / "rendered-game.mp4", pictures, RATE, crf=26, preset="veryfast")
    (folder / "rendered-game.json").write_text(json.dumps(script.truth, indent=1) + "\n")


def write_stills(folder: Path) -> None:
    for name, seed in STILLS.items():
        image, position = random_table(seed, SIZE, "top")
        cv2.imwrite(str(folder / f"rendered-{name}.jpg"), image, [cv2.IMWRITE_JPEG_QUALITY, 85])
        (folder / f"rendered-{name}.txt").write_text(f"{position}\n")


if __name__ == "__main__":
    write_stills(Path(sys.argv[1]))
    write_game(Path(sys.argv[1]))
