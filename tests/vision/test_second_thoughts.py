"""What the rest of a table tells of an index that is hard to read alone."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Card
from freecell_cam.models import crops
from freecell_cam.vision.reader import networks
from freecell_cam.vision.reader.classifying import Cutter, answers_to, closer_looks
from freecell_cam.vision.reader.finding import is_clear
from freecell_cam.vision.reader.reading import read_picture
from freecell_cam.vision.reader.signs import Signs
from simulation.deals import Scene, deck_of


@pytest.fixture(scope="module")
def table(card_artwork):
    image = Scene(deck_of()).image
    indices, calibration = read_picture(image)
    return Cutter(image, False, False), indices[is_clear(indices)], calibration


@pytest.mark.parametrize("factor", [0.5, 1.9, 1j], ids=["too small", "too large", "sideways"])
def test_a_finding_in_a_wrong_pose_is_read_as_its_fellows_lie(table, factor):
    cutter, indices, calibration = table
    ranks = indices.log_probabilities.argmax(1) // 4
    fours = np.flatnonzero(ranks == 3)
    points = indices.points @ (1, 1j)
    points[fours] = points[fours, :1] + (points[fours] - points[fours, :1]) * factor
    found = replace(indices, points=np.stack([points.real, points.imag], 2))
    mended, answers = closer_looks(cutter, found, answers_to(cutter(found.points)))
    confidence, read, _ = calibration.lettering.read(answers[fours])
    assert (confidence * read[:, 3] > 0.9).all()
    assert (np.linalg.norm(mended - indices.points, axis=2)[fours, 1] < indices.heights[fours] / 3).all()


@pytest.mark.parametrize("word", ["6D", "9D", "9S"])
def test_a_six_or_nine_that_is_clear_upside_down_with_the_sign_of_the_card_under_it_is_turned(word):
    deck = deck_of(seed=3)  # Its cards can be laid close.
    image = Scene(deck, step=deck.strip).image
    found, calibration = read_picture(image)
    cutter, indices = Cutter(image, False, False), found[is_clear(found)]
    card, answers = Card.parse(word), answers_to(cutter(indices.points))
    is_chosen, points = indices.log_probabilities.argmax(1) == card, indices.points.copy()
    points[is_chosen] = 2 * points[is_chosen, :1] - points[is_chosen]
    mended, answers = closer_looks(cutter, replace(indices, points=points), answers)
    assert is_chosen.any()
    assert np.allclose(mended[:, :2], indices.points[:, :2])
    assert (calibration.lettering.read(answers[is_chosen])[1].argmax(1) == card.rank - 1).all()


def test_the_decks_own_signs_settle_the_suits_of_its_court_cards(table):
    cutter, indices, _ = table
    ranks, suits = divmod(indices.log_probabilities.argmax(1), 4)
    chances, is_court = np.eye(4)[suits], ranks > 9
    chances[is_court] = (chances + chances[:, ::-1])[is_court] / 2
    for signs in Signs.of(cutter, indices.points, chances):
        chances = signs.weigh(cutter, indices.points, chances)
    assert is_court.sum() >= 12
    assert (chances.argmax(1) == suits).all()
    assert np.median(chances[is_court].max(1)) > 0.95


def test_no_signs_are_learned_from_too_few_examples(table):
    cutter, indices, _ = table
    assert Signs.of(cutter, indices.points, np.full((len(indices), 4), 0.25)) == ()


def test_the_classifier_answers_only_what_the_skimmer_is_unsure_of(table):
    cutter, indices, _ = table
    plain = cutter(indices.points)
    cuts = np.concatenate([plain, plain[:16] // 2 + plain[16:32] // 2])
    answers, thorough = answers_to(cuts), networks.classify(cuts)[:, crops.LOGITS]
    is_the_classifiers = np.isclose(answers, thorough).all(1)
    assert is_the_classifiers[: len(plain)].mean() < 0.25 < is_the_classifiers[len(plain) :].mean()
    for part in (crops.GLYPHS, crops.SUITS):
        assert (answers[:, part].argmax(1) == thorough[:, part].argmax(1))[: len(plain)].all()
