import json
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from freecell_cam.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """No test touches the player's own saved games."""
    monkeypatch.setenv("FREECELL_CAM_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def samples():
    return ROOT / "samples"


@pytest.fixture
def run(capsys):
    """Run the command line in this process."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        records = [json.loads(line) for line in out.splitlines() if line.startswith("{")]
        return SimpleNamespace(status=status, out=out, err=err, records=records)

    return run


@pytest.fixture(scope="session")
def board():
    """A position from its first columns, split by '/'. The cards not named fill the other columns."""
    from freecell_cam import Card, Position, Rules
    from freecell_cam.engine.cards import DECK

    def board(text, cells="", home=(0, 0, 0, 0), **rules):
        columns = [tuple(map(Card.parse, column.split())) for column in text.split("/")]
        held = [Card.parse(word) for word in cells.split()]
        used = {*held, *sum(columns, ())}
        rest = [card for card in DECK[::-1] if card not in used and card.rank > home[card.suit]]
        spare = 8 - len(columns)
        columns += [tuple(rest[i::spare]) for i in range(spare)]
        return Position(tuple(columns), (*held, *[None] * (4 - len(held))), home, Rules(**rules))

    return board
