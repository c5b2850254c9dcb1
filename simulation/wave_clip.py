"""Film the short wave that the tests play: python -m simulation.wave_clip tests/wave.mp4"""

import sys
from pathlib import Path

import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.solid.hand import Hand

from .acting import Moment
from .filming.filmer import SHUTTER, film
from .filming.films import write_video
from .filming.gestures import wave_instants
from .filming.staging import RATE, plain_stage
from .tables import Table
from .waving import Wave

SIZE, DEAL = (1280, 720), 617


def write_wave(path: Path) -> None:
    """Write 2.5 seconds of a plain wave over a deal. The first frame and the last show the table alone."""
    rng, deck, wave = np.random.default_rng(4), artwork_deck("atlasnye"), Wave()
    table = Table(rng, deck.height, deck.strip * 1.1, sloppy=0.3)
    table.lay_out(Position.deal(DEAL))
    stage = plain_stage(deck, Hand.random(rng), table.corners(9), SIZE)
    times = (np.arange(wave.seconds * RATE + 1) / RATE).tolist()
    frames = film(stage, wave_instants(Moment(table.placed()), wave, 0, times, SHUTTER))
    write_video(path, (picture for picture, _ in frames), RATE, crf=25, preset="medium")


if __name__ == "__main__":
    write_wave(Path(sys.argv[1]))
