import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.app.errors import UserError
from freecell_cam.app.store.snapshots import snapshot_observations
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.video.observation_log import save_observations
from simulation.simulator import CLEAN, new_script, observations


@pytest.fixture
def snapshot_with(tmp_path):
    """Return a function that writes a snapshot of one observation, with some fields changed."""
    script = new_script(0)
    script.begin(Position.deal(617), 0)
    script.play(1)
    path = tmp_path / "observations.jsonl.gz"
    save_observations(path, [next(seen for seen in observations(script, CLEAN) if len(seen.tracks) == 52)])
    header, fields = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())

    def write(**changes):
        path.write_bytes(gzip.compress(f"{json.dumps(header)}\n{json.dumps(fields | changes)}".encode()))
        return path

    return write


@pytest.mark.parametrize(
    "change",
    [
        *({"time": time} for time in ("3", None, [1], float("nan"), 1e300)),
        *({"ids": ids} for ids in ([1], 7, [[number] for number in range(52)], [1] * 52, [10**30] * 52)),
        *({"plane": plane} for plane in ([1, 2, 3], "flat", np.zeros((3, 3)).tolist(), [["a"] * 3] * 3)),
        *({"centres": centres} for centres in ([], [[1, 2]], [[None, None]] * 52)),
        {"confidence": [-1] * 52},
        *({"hand": hand} for hand in ([0, 0], [3], [10**9, 10**9], "all")),
        {"hand": [2, 3], "moving": [3, 2]},
        {"hand_grid": [[1]]},
        *({"look_time": time} for time in ("3", float("nan"))),
        *({"look_places": places} for places in ([1], [[1, 2]], [[None, None]] * 52)),
        {"look_sights": [1]},
        *({"conditions": one} for one in ([], {"size": [5]}, {"blur": "much"}, {"glare": 3}, {"tilt": 1e999})),
    ],
)
def test_a_field_of_the_wrong_type_or_shape_is_damage(snapshot_with, change):
    assert len(snapshot_observations(snapshot_with())) == 1
    with pytest.raises(UserError, match="is damaged"):
        snapshot_observations(snapshot_with(**change))


def test_a_snapshot_of_format_1_replays_to_the_events_that_its_release_gave():
    referee, seen = Referee(), snapshot_observations(Path(__file__).parent.parent / "format-1" / "snapshot")
    events = [event for observation in seen for event in referee.update(observation)]
    assert [event.foul.rule if event.foul else event.kind for event in events] == ["position", "wrong-colour", "undo"]
