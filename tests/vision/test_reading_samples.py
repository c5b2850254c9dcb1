"""The shipped weights on the rendered samples, and on pictures made from those. None of it needs the artwork."""

import cv2
import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.vision.photo import scan_photo
from freecell_cam.vision.piles import SeenCard
from simulation.marking import same_table

NAMES = ["deal", "mid-game", "from-opposite"]


@pytest.fixture
def read(run, tmp_path):
    def read(image):
        cv2.imwrite(str(tmp_path / "table.bmp"), image)
        (record,) = run("read", tmp_path / "table.bmp", "--json").records
        return record["board"] and Position.parse(record["board"]), " ".join(record["problems"])

    return read


def sample(samples, name):
    truth = Position.parse((samples / f"rendered-{name}.txt").read_text())
    return cv2.imread(str(samples / f"rendered-{name}.jpg")), truth


def at_720p(image):
    return cv2.resize(image, (1280, 720), interpolation=cv2.INTER_AREA)


def by_a_dim_lamp(image):
    grain = np.random.default_rng(0).normal(0, 3, image.shape)
    return np.clip(image * (0.35, 0.5, 0.6) + grain, 0, 255).astype(np.uint8)


def from_a_slant(image):
    height, width = image.shape[:2]
    corners = np.float32([[0, 0], [1, 0], [1, 1], [0, 1]]) * np.float32([width, height])
    slanted = np.float32([[0.1, 0.06], [0.92, 0], [1, 0.95], [0, 1]]) * np.float32([width, height])
    slant = cv2.getPerspectiveTransform(corners, slanted)
    return cv2.warpPerspective(image, slant, (width, height), borderMode=cv2.BORDER_REPLICATE)


@pytest.mark.parametrize(("name", "camera"), list(zip(NAMES, [at_720p, by_a_dim_lamp, from_a_slant], strict=True)))
def test_a_worse_camera_reads_the_same_table(read, samples, name, camera):
    image, truth = sample(samples, name)
    position, problems = read(camera(image))
    assert position, problems
    assert same_table(position, truth)


@pytest.fixture(scope="module")
def deal(samples):
    """The picture, its position, and the rows and columns of pixels that show of each buried card."""
    image, truth = sample(samples, "deal")
    places = {card.name: np.array(card.index) for pile in scan_photo(image) for card in pile}
    step = round(np.median([places[str(column[2])][1] - places[str(column[1])][1] for column in truth.columns]))
    pitch = round(places[str(truth.columns[1][0])][0] - places[str(truth.columns[0][0])][0])

    def strip(card):
        x, y = places[str(card)]
        return slice(y - step * 2 // 5, y + step * 3 // 5), slice(x - pitch // 8, x + pitch * 3 // 4)

    return image, truth, strip


def test_a_card_that_shows_twice_is_named(read, deal):
    image, truth, strip = deal
    doubled, lost = truth.columns[3][2], truth.columns[4][2]
    image = image.copy()
    image[strip(lost)] = image[strip(doubled)]
    position, problems = read(image)
    assert position is None
    assert doubled.name in problems or lost.name in problems


def test_covered_cards_are_never_guessed(read, deal):
    image, truth, strip = deal
    image = image.copy()
    for card in (truth.columns[2][3], truth.columns[5][1]):
        image[strip(card)] = np.percentile(image[strip(card)], 80, axis=(0, 1))
    position, problems = read(image)
    assert position is None
    assert "3" in problems or truth.columns[2][3].name in problems


def test_a_column_out_of_view_gives_no_board(read, deal):
    image, truth, strip = deal
    position, problems = read(image[:, : strip(truth.columns[7][0])[1].start - 10])
    assert position is None
    assert problems


def test_a_patterned_back_is_no_card(read, deal):
    image, truth, strip = deal
    _, columns = strip(truth.columns[0][0])
    width = columns.stop - columns.start
    back = np.full((width * 7 // 5, width, 3), 245, np.uint8)
    ys, xs = np.mgrid[: len(back) - 16, : width - 16]
    back[8:-8, 8:-8][((xs + ys) % 12 < 8) & ((xs - ys) % 12 < 8)] = (150, 70, 30)
    image = image.copy()
    image[-len(back) - 5 : -5, 5 : 5 + width] = back
    assert read(image)[0] == truth


def test_scan_marks_a_card_that_it_doubts_but_not_in_json(run, samples, monkeypatch):
    pile = [SeenCard("8S", 0.99, (10, 10), ()), SeenCard("QS", 0.6, (10, 40), ())]
    monkeypatch.setattr("freecell_cam.app.cli.photos.scan_photo", lambda image, scale: [pile])
    assert run("scan", samples / "rendered-deal.jpg").out.splitlines()[1:] == ["8S QS?"]
    (listed,) = run("scan", samples / "rendered-deal.jpg", "--json").records[0]["piles"]
    assert listed[1] == {"card": "QS", "confidence": 0.6, "x": 10, "y": 40, "corners": []}
