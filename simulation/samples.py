"""Render the files in samples/: python -m simulation.samples samples (needs ffmpeg)"""

import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.camera import Optics, viewpoint
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.surfaces import surface

from .film import frames
from .illegal_moves import illegal_moves
from .script import Script
from .stills import random_table
from .tables import Shot, Table, framed
from .webcam import Flaws

SIZE, RATE = (1920, 1080), 15
DEAL = 617
STILLS = {"deal": 1, "mid-game": 3, "from-opposite": 4}  # seeds


def write_game(folder: Path) -> None:
    rng = np.random.default_rng(4)
    deck = artwork_deck("atlasnye")
    table = Table(rng, deck.height, deck.strip * 1.1, sloppy=0.4)
    script = Script(rng, table, RATE)
    script.begin(Position.deal(DEAL), moves_made=6)
    for count in (1, 1, 2):
        script.play(count)
        script.pause(0.4)
    script.break_rule(next(bad for bad in illegal_moves(script.position) if bad.rule == "wrong-colour"), seconds=2.5)
    while not any(len(step.get("cards", ())) > 1 for step in script.truth):
        script.play(1)
    script.play(1)
    script.pause(2.5)
    view = framed(viewpoint(0.015, 0.25, 0, 16), table.corners(script.longest + 2), SIZE)
    optics = replace(Optics.random(rng, SIZE, 10, harsh=0), noise=0.5)
    shot = Shot(deck, surface(rng, SIZE, "wood"), view, optics, shadow=0.5)
    raw = ["-f", "rawvideo", "-pix_fmt", "bgr24", "-s", "{}x{}".format(*SIZE), "-r", str(RATE), "-i", "-"]
    coded = [
        "-c:v",
        "libx264",
        "-preset",
        "fast",
        "-crf",
        "26",
        "-pix_fmt",
        "yuv420p",
        str(folder / "rendered-game.mp4"),
    ]
    with subprocess.Popen(["ffmpeg", "-v", "error", "-y", *raw, *coded], stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin
        for frame in frames(rng, shot, script.actor.moments, RATE, Flaws(noise=1)):
            ffmpeg.stdin.write(frame.tobytes())
    (folder / "rendered-game.json").write_text(json.dumps(script.truth, indent=1) + "\n")


def write_stills(folder: Path) -> None:
    for name, seed in STILLS.items():
        image, position = random_table(seed, SIZE, "top")
        cv2.imwrite(str(folder / f"rendered-{name}.jpg"), image, [cv2.IMWRITE_JPEG_QUALITY, 85])
        (folder / f"rendered-{name}.txt").write_text(f"{position}\n")


if __name__ == "__main__":
    write_stills(Path(sys.argv[1]))
    write_game(Path(sys.argv[1]))
