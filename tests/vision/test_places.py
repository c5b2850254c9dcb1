"""Close looks, at frames of the rendered demo."""

from itertools import islice

import numpy as np
import pytest

from freecell_cam.app.sources.video_file import VideoFile
from freecell_cam.vision.observation import Mask, Need, Sight
from freecell_cam.vision.places import look_at
from freecell_cam.vision.video.watcher import Watcher

WITH_HAND = 47  # In this frame, the hand is on a card.


@pytest.fixture(scope="module")
def frames(samples):
    return [frame.pixels for frame in islice(VideoFile(str(samples / "rendered-game.mp4")), WITH_HAND + 1)]


@pytest.fixture(scope="module")
def table(frames):
    return Watcher().observe(frames[0], 0)


def test_each_card_is_a_card_and_much_of_the_table_below_them_is_bare(frames, table):
    centres = table.tracks.cards.centres
    assert set(look_at(frames[0], table.plane, centres, Mask())) == {Sight.CARD}
    below = np.array([(x, centres[:, 1].max() + y) for x in range(-5, 6) for y in np.linspace(1.4, 2.2, 9)])
    sights = look_at(frames[0], table.plane, below, Mask())
    # The grain of this wood passes for fingers in many places.
    assert (sights == Sight.BARE).mean() > 0.4 > 0.1 > (sights == Sight.CARD).mean()


def test_a_hand_is_seen_on_the_cards_that_it_covers_and_on_no_others(frames, table):
    watcher, centres = Watcher(), table.tracks.cards.centres
    hand = [watcher.observe(frames[number], time) for number, time in ((0, 0), (WITH_HAND, 0.3))][-1].hand
    has_a_hand = look_at(frames[WITH_HAND], table.plane, centres, hand) == Sight.HAND
    assert has_a_hand[hand.covers(centres)].tolist().count(True) == hand.covers(centres).sum() > 0
    assert not has_a_hand[~hand.touches(centres, 0.3)].any()


def test_the_watcher_looks_at_the_places_that_it_is_asked_for_and_at_no_others(frames, table):
    watcher, centres = Watcher(), table.tracks.cards.centres
    first, idle = (watcher.observe(frames[0], time) for time in (0, 0.3))
    asked = watcher.observe(frames[0], 0.4, Need((tuple(centres[0]),)))
    assert (first.looks.time, idle.looks.time, asked.looks.time) == (0, 0, 0.4)
    assert asked.looks.at(centres).tolist() == [Sight.CARD] + [Sight.NONE] * 51
