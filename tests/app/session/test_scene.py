"""Rings and labels lie on the card that they speak of."""

import numpy as np
import pytest

from freecell_cam import Card
from freecell_cam.app.view.scene import scene_of
from freecell_cam.referee.reading.problems import Cause, Problem
from freecell_cam.referee.reporting.report import Mark, Report
from freecell_cam.vision.plane import Plane

PLANE, CARD = Plane(np.eye(3)), Card.parse("7S")
CENTRE, INDEX, INDEX_BEFORE = (2.0, 3.0), (1.6, 2.42), (1.6, 2.09)


@pytest.mark.parametrize(
    ("cause", "at"),
    [(Cause.OUT_OF_SIGHT, CENTRE), (Cause.MISDEALT, CENTRE), (Cause.UNSURE, INDEX), (Cause.COVERED, INDEX_BEFORE)],
)
def test_the_ring_lies_on_the_index_which_the_next_card_does_not_cover(cause, at):
    assert scene_of(Report(plane=PLANE, problem=Problem(cause, (CARD,), at))).rings == (INDEX,)


def test_a_card_that_was_called_no_card_keeps_its_track_so_that_it_can_be_named_again():
    marks = (Mark(6, np.array(CENTRE), None, "stray"), Mark(-1, np.add(CENTRE, 0.03), CARD, "unseen"))
    assert [(label.track_id, label.card) for label in scene_of(Report(plane=PLANE, marks=marks)).labels] == [(6, "7S")]
