"""Other letterings, inks, cameras and ways of laying cards, on rendered decks that training never saw."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from freecell_cam import Card, Position
from freecell_cam.app.store.decks import load_decks, save_decks
from freecell_cam.models.glyphs import BLUE, GREEN, ORANGE, PLAIN, RED
from freecell_cam.models.scenes.camera import project
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.palettes import USUAL_INKS
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.referee.reporting.advice import advice
from freecell_cam.vision.conditions import measure
from freecell_cam.vision.photo import look_at
from freecell_cam.vision.reader.memory import DeckMemory
from freecell_cam.vision.reader.reading import read_picture, read_region
from simulation.deals import GREEK, SIZE, Scene, deck_of

pytestmark = pytest.mark.usefixtures("card_artwork")


def columns(deal=1):
    return [[str(card) for card in column] for column in Position.deal(deal).columns]


@pytest.mark.parametrize("lettering", ["A B V H", "1 V D R", "T B Д K", "A W D K"])
def test_the_table_decides_the_lettering(lettering):
    assert Scene(deck_of(lettering)).piles() == columns()


@pytest.mark.parametrize(
    ("inks", "dark"), [((GREEN, BLUE, RED, PLAIN), False), ((PLAIN, ORANGE, RED, PLAIN), False), (USUAL_INKS, True)]
)
def test_suits_are_read_in_any_ink(inks, dark):
    assert Scene(deck_of(inks=inks, dark=dark)).piles() == columns()


def test_a_straightened_view_takes_in_cards_that_lie_far_below_the_deal():
    image = Scene(deck_of(), tilt=50).image
    whole, calibration = read_picture(image)
    framing = calibration.framing
    at_the_deal = replace(framing, extent=(framing.extent[0] - (0, 8), framing.extent[1] - (0, 8)))
    part = read_region(image, (0, 0, *SIZE), replace(calibration, framing=at_the_deal))
    assert (part.confidence > 0.9).sum() >= (whole.confidence > 0.9).sum() - 2


def test_a_low_camera_is_straightened_and_its_tilt_is_measured():
    scene = Scene(deck_of(), tilt=58)
    assert scene.piles() == columns()
    look = look_at(scene.image, thorough=False)
    assert look.plane.tilt(project(scene.view, np.zeros(2))) == pytest.approx(58, abs=6)
    heads, feet = (look.plane.from_pixels(project(scene.view, np.array([(-4, y), (4, y)]))) for y in (0, 2))
    assert abs(feet - heads)[:, 0].max() < 0.15
    far, near = (look.plane.magnification(project(scene.view, np.array([0, y]))) for y in (-2, 4))
    assert far < 1 < 1.3 < near


@pytest.mark.parametrize("bearing", [-40, 40])
def test_the_plane_is_level_under_a_camera_at_the_corner_of_the_table(bearing):
    scene = Scene(artwork_deck("atlasnye"), tilt=50, bearing=bearing, size=(1920, 1080))
    left, right = look_at(scene.image, thorough=False).plane.from_pixels(
        project(scene.view, np.array([(-4, 0), (4, 0)]))
    )
    assert abs((right - left)[1] / (right - left)[0]) < 0.1


def test_tight_columns_are_read():
    assert Scene(artwork_deck("tigullio"), step=0.26).piles() == columns()


def test_cards_that_lie_crosswise_are_read_and_stay_apart():
    turns = np.radians([0, 90, 0, 0, 50, 90, 0, -30])
    cards = [Placed(5 * i + 2, 2.0 * (i % 4) - 3, 2.0 * (i // 4) - 1, turn) for i, turn in enumerate(turns)]
    scene = Scene(deck_of(), tilt=45, cards=cards)
    assert sorted(scene.piles()) == sorted([str(Card(placed.card))] for placed in cards)
    detections = look_at(scene.image, thorough=False).detections
    angles = dict(zip(detections.probabilities.argmax(1), abs(detections.angles), strict=True))
    assert [angles[placed.card] for placed in cards] == pytest.approx(abs(turns), abs=0.2)


def test_a_crosswise_pile_runs_from_buried_to_exposed():
    upright = [Placed(card, card - 4.0, -1.0) for card in (0, 2, 4, 6)]
    pile = [Placed(card, 1 - 0.4 * i, 1.5, np.pi / 2) for i, card in enumerate((20, 30, 10))]
    assert ["6C", "8H", "3H"] in Scene(deck_of(), cards=upright + pile).piles()


@pytest.mark.parametrize("tilt", [15, 58])
def test_a_region_holds_what_the_whole_picture_does(tilt):
    image = Scene(deck_of("A B V H"), tilt).image
    whole, calibration = read_picture(image)
    inside = whole[(whole.points[:, 0, 0] < SIZE[0] // 2) & (whole.confidence > 0.9)]
    for attempt in (0, 1):
        part = read_region(image, (0, 0, SIZE[0] // 2, SIZE[1]), calibration, attempt)
        these, those = (set(some.log_probabilities.argmax(1)) for some in (part[part.confidence > 0.9], inside))
        assert len(these) > 20
        assert len(these ^ those) <= 1  # one corner of a court card may differ in suit
    assert len(read_region(image, (SIZE[0] + 500, 0, 50, 50), calibration)) == 0


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda image: image, None),
        (lambda image: image // 8, Cause.DARK),
        (lambda image: cv2.GaussianBlur(image, (0, 0), 4), Cause.BLURRED),
        (lambda image: cv2.blur(image, (15, 1)), Cause.BLURRED),
        (lambda image: cv2.add(image, (235, 235, 235, 0)), Cause.BRIGHT),
    ],
)
def test_faults_of_a_picture_are_measured_on_white_and_black_decks(spoil, cause, dark):
    image = spoil(Scene(deck_of(dark=dark)).image)
    look = look_at(image, thorough=False)
    problem = advice(measure(image, look.indices, look.plane), look.plane, look.detections)
    assert (problem and problem.cause) == cause


def test_too_many_cards_are_refused(run, tmp_path):
    cv2.imwrite(str(tmp_path / "many.jpg"), np.tile(Scene(deck_of()).image, (2, 2, 1)))
    result = run("scan", tmp_path / "many.jpg")
    assert result.status == 2
    assert "more than 160 cards" in result.err


@pytest.fixture(scope="module")
def templates():
    return Scene(deck_of(GREEK, seed=2)).taught(corrections=5).templates


def test_a_strange_lettering_is_learned_and_known_at_the_next_launch(templates):
    later = Scene(deck_of(GREEK, seed=2), tilt=30, deal=2)
    assert later.piles() != columns(2)
    assert save_decks(DeckMemory(templates)) is None
    assert later.piles(load_decks()) == columns(2)


def test_templates_are_not_applied_to_a_deck_that_looks_different(templates):
    _, calibration = read_picture(Scene(artwork_deck("lattmann")).image)
    assert templates
    assert DeckMemory(templates).about(calibration.deck) == []


def test_naming_a_glyph_again_replaces_the_template():
    scene, memory = Scene(deck_of(GREEK)), DeckMemory()
    card, points = next((card, points) for card, points in scene.misread().items() if len(points))
    memory.learn(scene.image, points, (card + 20) % 52)
    memory.learn(scene.image, points, card)
    assert [template.rank for template in memory.templates] == [card // 4]


def test_a_mistyped_template_is_set_aside_at_the_next_launch():
    scene, memory = Scene(deck_of()), DeckMemory()
    indices, _ = read_picture(scene.image)
    memory.learn(scene.image, indices[indices.log_probabilities.argmax(1) == Card.parse("TH")].points, Card.parse("4H"))
    later = Scene(deck_of(), deal=2)
    assert later.piles(memory) != columns(2)
    assert later.piles(DeckMemory(memory.templates)) == columns(2)


def test_forgetting_removes_the_stored_crops(templates, data):
    memory = DeckMemory(templates)
    save_decks(memory)
    assert json.loads((data / "decks.json").read_text())["format"] == 1
    memory.forget()
    save_decks(memory)
    assert not (data / "decks.json").exists()


def test_a_damaged_file_of_templates_is_set_aside(templates, data, capsys):
    save_decks(DeckMemory(templates))
    (data / "decks.json").write_text((data / "decks.json").read_text().replace("iVBOR", "AAAAA"))
    assert len(load_decks()) == 0
    assert "damaged" in capsys.readouterr().err
