"""What is drawn for a view, and where."""

from dataclasses import replace

import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.app.drawing.crop import Crop
from freecell_cam.app.drawing.overlay import annotate, draw_view
from freecell_cam.app.drawing.pen import TONES, WHITE
from freecell_cam.app.preferences import Switches
from freecell_cam.app.view.diagram import diagram_of
from freecell_cam.app.view.view import Arrow, Banner, Diagram, Label, Line, Outline, Panel, Pile, Scene, View

FRAME, SIZE = np.full((1080, 1920, 3), 90, np.uint8), (1366, 768)
FROM_PIXELS = np.array([[1 / 120, 0, -8], [0, 1 / 120, -4], [0, 0, 1]])
COLUMNS = tuple(Outline(str(number + 1), (number * 1.2 - 4.2, -1.0), True, False) for number in range(8))
CARD = Label(1, (0.6, 1.0), "7H", "sure", "7♥")
PANEL = Panel("Move 3", diagram_of(Position.deal(1)), "0:12", ("Run limit: 5 cards",))
PLAYING = View(
    Banner("plain", "Your move."), Scene(tuple(FROM_PIXELS.ravel()), (CARD,), COLUMNS), PANEL, None, "playing"
)


def with_scene(view=PLAYING, **changes):
    return replace(view, scene=replace(view.scene, **changes))


def changed(view, other):
    """Return the points of the table at which the overlays of two views differ."""
    ys, xs = np.nonzero((annotate(FRAME, view) != annotate(FRAME, other)).any(2))
    return np.column_stack([xs, ys]) / 120 - (8, 4)


@pytest.mark.parametrize(
    ("phase", "state", "is_ringed", "is_marked"),
    [
        *(("playing", state, False, False) for state in ("sure", "doubtful", "unseen", "unread")),
        ("playing", "safe", False, True),
        ("playing", "stray", False, True),
        ("playing", "doubtful", True, True),
        ("dealing", "sure", False, True),
        ("dealing", "unread", False, False),
    ],
)
def test_a_card_is_marked_only_when_it_matters(phase, state, is_ringed, is_marked):
    bare = with_scene(replace(PLAYING, phase=phase), labels=(), rings=((0.2, 0.42),) if is_ringed else ())
    points = changed(with_scene(bare, labels=(replace(CARD, state=state),)), bare)
    assert bool(len(points)) == is_marked
    assert (abs(points - CARD.at) < (0.5, 0.73)).all()


def test_the_arrow_takes_the_place_of_its_cards_label():
    hinted = with_scene(arrow=Arrow("hint", (CARD.at,), (3, -3)))
    assert not len(changed(with_scene(hinted, labels=(replace(CARD, state="safe"),)), hinted))


def test_every_card_that_shows_is_labelled_on_request():
    for state, is_labelled in (("sure", True), ("doubtful", True), ("unseen", False)):
        view = with_scene(labels=(replace(CARD, state=state),))
        assert bool(len(changed(replace(view, switches=Switches(labels=True)), view))) == is_labelled


@pytest.mark.parametrize(("card", "changes"), [("7C", True), ("7D", True), ("7H", False), ("7S", False)])
def test_four_colours_set_clubs_and_diamonds_apart(card, changes):
    view = replace(PLAYING, panel=Panel("Move 3", Diagram((), (), (Pile("1", "1", "column 1", (card,)),) * 8)))
    two, four = (draw_view(FRAME, replace(view, switches=Switches(four_colours=on)), SIZE) for on in (False, True))
    assert (two.pixels != four.pixels).any() == changes


def test_an_empty_place_is_drawn_where_it_lies():
    points = changed(with_scene(outlines=(*COLUMNS, Outline("a", (3.0, -2.8), False, True))), PLAYING)
    assert [points[:, 0].min(), *points.max(0)] == pytest.approx([2.5, 3.5, -2.08], abs=0.05)


def test_annotating_adds_the_arrow_the_banner_and_the_run_limit_to_a_copy():
    hinted = with_scene(
        replace(PLAYING, banner=Banner("hint", "Move the 7♥")), arrow=Arrow("hint", (CARD.at,), (3, -3))
    )
    picture = annotate(FRAME, hinted)
    assert (picture.shape, (FRAME == 90).all()) == (FRAME.shape, True)
    assert (picture[120, 1320] == TONES["hint"][0]).all()  # the arrow's tip
    assert (picture[1010, 1500] == TONES["hint"][0]).all()
    assert (picture[970:1050, 150:400] == WHITE).all(2).any()
    assert len(changed(PLAYING, replace(PLAYING, panel=replace(PANEL, run_limit=("Run limit: 4 cards",)))))


@pytest.mark.parametrize("shape", [(1, 1), (16, 16), (30, 900), (900, 30)])
def test_a_frame_of_any_shape_is_drawn(shape):
    frame = np.zeros((*shape, 3), np.uint8)
    for view in (PLAYING, View(Banner("unsure", "Looking for cards…"))):
        assert annotate(frame, view).shape == frame.shape
        assert draw_view(frame, view, SIZE).pixels.shape == (768, 1366, 3)


def test_a_lesson_and_a_notice_show_together():
    views = [replace(PLAYING, lesson=lesson, notice=notice) for lesson in "AB" for notice in "AB"]
    assert len({draw_view(FRAME, view, SIZE).pixels.tobytes() for view in views}) == 4


def test_the_run_limit_shows_whatever_else_does():
    busy = replace(PANEL, outlook=Line("lost", "Lost"), plan=(Line("hint", "7♥ → column 5"),) * 30)
    views = [replace(PLAYING, panel=replace(busy, run_limit=(limit,)), notice="Paused.") for limit in "45"]
    four, five = (draw_view(FRAME, view, SIZE, [("Q", "quit")] * 23).pixels for view in views)
    assert (four != five).any()


@pytest.mark.parametrize("phase", ["dealing", "playing"])
@pytest.mark.parametrize("size", [(480, 270), (600, 1200), (3840, 2160)])
def test_the_picture_is_turned_to_face_the_player(size, phase):
    for turn in (np.eye(3), np.diag([-1, -1, 1]), np.diag([-1, 1, 1]), np.eye(3)[[1, 0, 2]]):
        view = with_scene(replace(PLAYING, phase=phase), from_pixels=tuple((turn @ FROM_PIXELS).ravel()))
        screen = draw_view(FRAME, view, size)
        origin, right, near = screen.plane.to_pixels(np.array([(0, 0), (1, 0), (0, 1)]))
        assert screen.pixels.shape == (*size[::-1], 3)
        assert right[0] > origin[0]
        assert near[1] > origin[1]


@pytest.mark.parametrize("phase", ["dealing", "playing"])
def test_a_click_leads_to_the_point_that_shows_there(phase):
    frame, slanted = FRAME.copy(), FROM_PIXELS + np.array([(0, 0, 0), (0, 0, 0), (0, 1e-4, 0)])
    frame[595:606, 795:806] = (255, 0, 255)
    screen = draw_view(frame, with_scene(replace(PLAYING, phase=phase), from_pixels=tuple(slanted.ravel())), SIZE)
    spot = np.argwhere((screen.pixels == (255, 0, 255)).all(2)).mean(0)[::-1]
    assert screen.plane.from_pixels(spot) == pytest.approx(np.array([-4 / 3, 1]) / 1.06, abs=0.02)


def test_the_table_fills_the_picture_and_stays_put_until_a_card_leaves_it():
    crop = Crop()

    def corners(y):
        plane = draw_view(FRAME, with_scene(labels=(replace(CARD, at=(0.6, y)),)), SIZE, crop=crop).plane
        return plane.to_pixels(np.array([(-4.7, -1), (4.7, 4.7)]))

    first = corners(2.5)
    assert first[1, 0] - first[0, 0] > 0.6 * SIZE[0]
    assert corners(2.8) == pytest.approx(first)
    assert first[1, 1] > 720 > corners(4)[1, 1]
