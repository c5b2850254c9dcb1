"""The tracker, with no images."""

import numpy as np

from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import Mask
from freecell_cam.vision.video.tracker import Tracker


def read(tracker, *cards, disturbed=(), looks_there=True):
    """Each card is its x and its reading. Returns the id and the likeliest name that each then has."""
    tracker.end_tracklets(np.isin(tracker.tracks.cards.centres[:, 0], disturbed))
    probabilities = np.full((len(cards), 52), 1e-6)
    for row, (_, reading) in zip(probabilities, cards, strict=True):
        row[list(reading)] = list(reading.values())
    centres = np.array([(x, 0.0) for x, _ in cards]).reshape(-1, 2)
    found = Detections(centres, probabilities, np.ones(len(cards)), np.ones((len(cards), 2), int), centres)
    tracker.update(found, Mask(np.full((1, 1), looks_there)))
    return list(zip(tracker.tracks.ids.tolist(), tracker.tracks.cards.probabilities.argmax(1).tolist(), strict=True))


def test_a_card_whose_suit_gets_covered_is_still_known():
    tracker = Tracker()
    read(tracker, (0, {20: 1}))
    assert read(tracker, (3, {20: 0.4, 23: 0.6}), disturbed=[0]) == [(0, 20)]


def test_one_slip_changes_nothing():
    tracker = Tracker()
    for reading in ({20: 1}, {20: 1}, {8: 1}):
        tracks = read(tracker, (0, reading))
    assert tracks == [(0, 20)]


def test_a_card_laid_just_where_another_lay_is_another_card():
    tracker = Tracker()
    read(tracker, (0, {20: 1}), (3, {24: 1}))
    assert read(tracker, (0, {24: 1}), disturbed=[0, 3]) == [(1, 24)]


def test_of_two_cards_that_read_alike_the_one_that_stayed_keeps_its_id():
    tracker = Tracker()
    read(tracker, (0, {20: 1}), (3, {20: 1}))
    assert read(tracker, (3, {20: 1}), disturbed=[0]) == [(1, 20)]
    assert read(tracker, (3, {20: 1}), (6, {20: 1})) == [(1, 20), (0, 20)]


def test_a_card_that_is_misread_on_arrival_gets_its_id_back():
    tracker = Tracker()
    read(tracker, (0, {20: 1}))
    assert read(tracker, (3, {8: 1}), disturbed=[0]) == [(1, 8)]
    read(tracker, (3, {20: 1}))
    assert read(tracker, (3, {20: 1})) == [(0, 20)]


def test_a_card_is_gone_only_after_several_misses():
    tracker = Tracker()
    read(tracker, (0, {20: 1}))
    assert [len(read(tracker)) for _ in range(3)] == [1, 1, 0]


def test_a_reading_made_elsewhere_is_no_miss():
    tracker = Tracker()
    read(tracker, (0, {20: 1}))
    read(tracker)
    assert [len(read(tracker, looks_there=False)) for _ in range(4)] == [1] * 4
