"""Nobody is blamed, and nothing is announced, for what only the reader got wrong."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from freecell_cam.referee.referee import Referee, RefereeState
from freecell_cam.vision.observation import Tracks
from freecell_cam.vision.video.observation_log import with_looks
from simulation.simulator import CLEAN, observations

NEW_ID = 1000


def shifted(tracks, track, rng, step=(0, 0.4)):
    steps = np.outer(np.arange(len(tracks)) == track, step)
    return replace(
        tracks,
        cards=replace(tracks.cards, centres=tracks.cards.centres + steps, index_xy=tracks.cards.index_xy + steps),
    )


def thrown(tracks, track, rng):
    """It turns up on another card, where a player might have laid it."""
    centres = tracks.cards.centres
    return shifted(
        tracks, track, rng, rng.choice(centres[tracks.cards.corner_counts.all(1)]) + (0, 0.35) - centres[track]
    )


def renamed(tracks, track, rng):
    probabilities = tracks.cards.probabilities.copy()
    probabilities[track] = np.roll(probabilities[track], rng.integers(1, 52))
    return replace(tracks, cards=replace(tracks.cards, probabilities=probabilities))


def doubled(tracks, track, rng):
    return Tracks(np.append(tracks.ids, NEW_ID), tracks.cards + thrown(tracks, track, rng).cards[[track]])


def dropped(tracks, track, rng):
    return tracks[np.arange(len(tracks)) != track]


@pytest.mark.parametrize("fault", [shifted, thrown, renamed, doubled, dropped])
def test_any_one_faulty_track_on_an_untouched_table_gives_no_event(sit, board, fault):
    game = sit(board("KD QS JH/TS 9H/JS TD/TC/QD JC/QH", "KC 9D", home=(9, 8, 8, 9)))
    game.script.pause(3)
    game.follow()
    *_, still = observations(game.script, CLEAN)
    rng = np.random.default_rng(0)
    for track in range(len(still.tracks)):
        referee, faulty = deepcopy(game.referee), fault(still.tracks, track, rng)
        views = [
            replace(still, time=still.time + n / 2, tracks=faulty if n <= 7 else still.tracks) for n in range(1, 10)
        ]
        assert [event for view in with_looks(views) for event in referee.update(view)] == []
        assert referee.state == RefereeState.STEADY


def test_a_foul_is_not_called_on_one_look_however_often_it_is_repeated(sit, mid_game):
    game, referee = sit(mid_game), Referee()
    game.carry("5H", 1, pause=3)
    views = list(observations(game.script, CLEAN))
    once = [replace(view, looks=views[-8].looks) if view.time > 2 else view for view in views[:-7]]
    assert [event.kind for view in once for event in referee.update(view)] == ["position"]
    assert [event.foul.rule for view in views[-7:] for event in referee.update(view)] == ["wrong-rank"]
