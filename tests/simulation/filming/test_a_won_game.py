import shutil

import numpy as np
import pytest

pytest.importorskip("moderngl")
pytest.importorskip("pygltflib")
pytest.importorskip("scipy")

from benchmarks.following import follow
from freecell_cam import Position
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.solid.hand import Hand
from simulation import disturbances
from simulation.filming.filmer import film, instants_of
from simulation.filming.films import Film, Label
from simulation.filming.player import Manner, Player
from simulation.filming.staging import RATE, plain_stage
from simulation.script import Script
from simulation.tables import Table

ENDGAME = Position.parse("Foundations: H-J C-J D-J S-T\nKH\nKC\nKD\nKS\nQH JS\nQC\nQD\nQS")


@pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")
def test_a_game_that_is_filmed_to_its_win_gets_every_verdict_and_no_other(opengl, tmp_path):
    rng, deck = np.random.default_rng(0), artwork_deck("lattmann")
    table = Table(rng, deck.height, deck.strip, sloppy=0.3)
    player = Player(rng, table, RATE, Hand.random(rng), Manner(holds=("pinch",), rests=0, lingers=0, steadies=0))
    script = Script(rng, table, RATE, actor=player)
    script.begin(ENDGAME)
    disturbances.foul(script)
    while script.plan:
        script.play(1)
    player.wait(2)
    stage, made = plain_stage(deck, player.hand, table.corners(4), (960, 540)), Film(tmp_path / "won")
    made.write(Label(script.truth, "plain", RATE, stage.rank_height), film(stage, instants_of(player, stage)))
    followed = follow(made)
    assert (followed.marks.missed, followed.marks.extra, followed.waves) == ([], [], [])
    kinds = [event["event"] for event in followed.events]
    assert kinds == ["position", "move", "undo", *["move"] * (len(script.history) - 1), "won"]
