"""The framing guide, followed by a simulated person who only hears its words."""

from dataclasses import dataclass, replace

import numpy as np
import pytest

from freecell_cam import Position
from freecell_cam.models.scenes.camera import Optics, project, rotation, shift
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.surfaces import surface
from freecell_cam.referee.reading.problems import Cause
from freecell_cam.referee.reporting.advice import advice
from freecell_cam.referee.reporting.framing import CameraMove, framing
from freecell_cam.vision.conditions import Conditions
from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import Mask, Observation, Tracks
from freecell_cam.vision.plane import CARD_HEIGHT, TO_CENTRE, Plane, outlines
from freecell_cam.vision.video.watcher import Watcher
from simulation.tables import Shot, Table

RANK = 0.14  # card widths
DEAL = np.array([((number % 8 - 3.5) * 1.25, number // 8 * 0.3) for number in range(52)])
# The free cells' row above the outer columns, and the thirteenth cards of those columns.
WHOLE_GAME = np.array([(x, y) for x in (-4.375, 4.375) for y in (-1.6, 3.6)])
FEW = np.array([(-1.3, 1.0), (0, 1.0), (1.3, 1.0)])
FOR_A_LAPTOP = {
    CameraMove[name] for name in ("LID_DOWN", "LID_UP", "BOOK", "BOOKS", "FEWER_BOOKS", "SLIDE_CLOSER", "SLIDE_BACK")
}


@dataclass(frozen=True)
class Camera:
    """A pinhole over the table. Lengths are card widths, and angles are degrees."""

    x: float = 0
    y: float = 1
    height: float = 11
    turn: float = 0  # about its own axis, clockwise as seen from above
    tilt: float = 0
    bearing: float = 0  # of the tilt, clockwise from straight away from the player
    size: tuple[int, int] = (1920, 1440)
    mirror: int = 1

    @property
    def view(self):
        cos, sin = np.cos(np.radians(self.tilt)), np.sin(np.radians(self.tilt))
        rays = np.array([[1, 0, 0], [0, cos, sin], [0, -sin, cos]]) @ np.diag([1, 1, self.height])
        lens = shift(self.size[0] / 2, self.size[1] / 2, 0.8 * max(self.size)) @ np.diag([self.mirror, 1, 1])
        turn, bearing = np.radians([self.turn, self.bearing])
        return lens @ rotation(bearing - turn) @ rays @ rotation(-bearing) @ shift(-self.x, -self.y)

    def shows(self, points):
        pixels = project(self.view, points)
        return ((pixels >= 0) & (pixels <= self.size)).all(-1)

    def observe(self, centres):
        centres = centres[self.shows(centres - TO_CENTRE)]
        if not (count := len(centres)):
            return Observation(0, conditions=Conditions(self.size))
        cards = Detections(
            centres, np.eye(52)[:count], np.ones(count), np.tile((1, 0), (count, 1)), centres - TO_CENTRE
        )
        plane, middle = Plane(np.linalg.inv(self.view)), centres.mean(0)
        top, foot = project(self.view, np.array([middle, middle + (0, RANK)]))
        conditions = Conditions(self.size, 200, float(np.hypot(*(foot - top))), plane.tilt(top))
        return Observation(0, Tracks(np.arange(count), cards), plane=plane, conditions=conditions)


def laptop(books=32, lid=45, away=7.5, aside=0, turn=0, side=180, size=(1280, 720)):
    """Return a laptop's camera. It is on so many centimetres of books, and `away` from the middle of the game."""
    x, y = project(rotation(np.radians(side)), np.array([(aside, away)], float))[0] + (0, 1)
    return Camera(x, y, (books + 17) / 6.3, side + turn, 90 - lid, side + turn, size)


def obey(camera, words, rng):
    """Do roughly what the words say."""
    amount = rng.uniform(0.6, 1.4) * (1 if "a little" in words or "another" in words else 2.5)
    x, y = amount * 0.6 * np.array([np.sin(np.radians(camera.bearing)), -np.cos(np.radians(camera.bearing))])
    swivel = 11 * amount * (camera.tilt > 25 and camera.turn == camera.bearing)  # What stands upright turns whole.
    deeds = {
        "further down": {"tilt": camera.tilt - 4 * amount},
        "further up": {"tilt": camera.tilt + 4 * amount},
        "Raise": {"height": camera.height + 0.6 * amount},
        "Lower": {"height": camera.height - 0.4 * amount},
        "further from": {"x": camera.x - x, "y": camera.y - y},
        "higher": {"height": camera.height * 1.08**amount},
        "closer": {"x": camera.x + x, "y": camera.y + y}
        if "Slide" in words
        else {name: getattr(camera, name) / 1.08**amount for name in ("x", "y", "height")},
        "your left": {"x": camera.x - amount / 2},
        "your right": {"x": camera.x + amount / 2},
        "towards you": {"y": camera.y + amount / 2},
        "away from you": {"y": camera.y - amount / 2},
        " clockwise": {"turn": camera.turn + 11 * amount, "bearing": camera.bearing + swivel},
        "anticlockwise": {"turn": camera.turn - 11 * amount, "bearing": camera.bearing - swivel},
        "quarter turn": {"turn": camera.turn + rng.choice([-90, 90]) + rng.normal(0, 5)},
        "straight down": {"tilt": rng.uniform(0, 10), "x": rng.normal(0, 1), "y": rng.normal(1, 1)},
    }
    (deed,) = (deed for phrase, deed in deeds.items() if phrase in words)
    return replace(camera, **deed)


def guide(camera, look, rng):
    """Return the camera where the guide leaves it, and all that was said."""
    said = [framing(look(camera))]
    while said[-1] and not said[-1].is_good and said[-1].step != CameraMove.TOO_COARSE and len(said) < 20:
        camera = obey(camera, said[-1].text, rng)
        said.append(framing(look(camera)))
    return camera, said


def careless_camera(rng):
    """Return a camera that lies anyhow, but points at some part of the deal."""
    height, (turn, bearing), tilt = rng.uniform(5, 30), rng.uniform(0, 360, 2), 65 * rng.random() ** 3
    back = height * np.tan(np.radians(tilt)) * np.array([-np.sin(np.radians(bearing)), np.cos(np.radians(bearing))])
    x, y = back + rng.uniform((-4, -1), (4, 2))
    size = [(1920, 1440), (1440, 1920), (1920, 1080), (1280, 720)][rng.integers(4)]
    return Camera(x, y, height, turn, tilt, bearing, size, rng.choice([1, -1]))


def test_following_the_words_from_a_careless_placement_frames_the_whole_game():
    rng, steps = np.random.default_rng(0), set()
    for _ in range(200):
        start = careless_camera(rng)
        camera, said = guide(start, lambda camera: camera.observe(DEAL), rng)
        steps |= {each and each.step for each in said}
        assert said[-1] and said[-1].step in (CameraMove.GOOD, CameraMove.GOOD_AT_THE_SIDES), (start, said)
        needed = WHOLE_GAME if said[-1].step == CameraMove.GOOD else WHOLE_GAME.clip((-9, 0)) * (1.26, 1)
        assert camera.shows(outlines(needed, -0.16)).all(), (start, said)
        assert camera.observe(DEAL).conditions.rank_height > (8 if camera.tilt > 25 else 9), (start, said)
    assert steps >= set(CameraMove) - FOR_A_LAPTOP - {CameraMove.TOO_COARSE, CameraMove.GOOD_SO_FAR}


def test_following_the_words_brings_a_laptop_into_place_with_books_and_its_lid():
    rng, steps = np.random.default_rng(3), set()
    for _ in range(200):
        books, lid, aside, turn = rng.uniform((0, 20, -3, -20), (45, 55, 3, 20))
        away = (books + 17) / 6.3 / np.tan(np.radians(lid + rng.uniform(-8, 10)))
        start = laptop(books, lid, away, aside, turn, rng.choice([180, 180, 90, -90]))
        if away > 16 or start.shows(DEAL - TO_CENTRE).mean() < 0.5:  # It is over a metre off, or misses the deal.
            continue
        camera, said = guide(start, lambda camera: camera.observe(DEAL), rng)
        steps |= {each and each.step for each in said}
        assert said[-1] and said[-1].is_good, (start, said)
        needed = WHOLE_GAME if said[-1].step == CameraMove.GOOD else WHOLE_GAME.clip((-9, 0)) * (1.26, 1)
        assert camera.shows(outlines(needed, -0.16)).all(), (start, said)
    assert steps >= FOR_A_LAPTOP
    assert not steps & {CameraMove.OVERHEAD, CameraMove.HIGHER, CameraMove.CLOSER, CameraMove.QUARTER_TURN}


@pytest.mark.parametrize("height", [5, 7, 9, 14, 20])
def test_a_picture_that_is_too_coarse_from_anywhere_is_called_so_and_the_camera_is_not_sent_about(height):
    assert framing(Camera(height=height, size=(480, 360)).observe(DEAL)).step == CameraMove.TOO_COARSE


def test_a_laptop_is_not_sent_overhead_by_the_first_few_cards():
    assert framing(laptop().observe(FEW)).is_good
    assert framing(laptop(books=5, lid=20, away=10).observe(FEW)) is None
    assert framing(laptop(books=5, lid=20, away=10).observe(DEAL[:8])).step == CameraMove.BOOKS


def test_a_laptop_that_misses_cards_is_raised_no_higher_than_books_reach_and_is_then_brought_closer():
    seen = [camera.observe(DEAL) for camera in (laptop(15, 30, 8.5), laptop(32, 38, 9))]
    low, far = (advice(replace(each.conditions, rank_height=7), each.plane, each.tracks.cards) for each in seen)
    assert (low.cause, low.number, far.cause) == (Cause.LOW_CAMERA, 50, Cause.SMALL_CARDS)


def test_a_few_cards_are_enough_to_find_the_height():
    rng = np.random.default_rng(1)
    for _ in range(50):
        start = Camera(height=rng.uniform(4, 35), turn=rng.uniform(0, 360))
        camera, said = guide(start, lambda camera: camera.observe(FEW), rng)
        assert said[-1].step == CameraMove.GOOD_SO_FAR, (start, said)
        assert framing(camera.observe(DEAL)).step == CameraMove.GOOD, (start, said)


@pytest.mark.parametrize(
    ("camera", "words"),
    [
        (Camera(), "Good. The table is well framed."),
        (Camera(turn=90, height=14), "Good. The table is well framed."),
        (Camera(turn=180, mirror=-1), "Good. The table is well framed."),
        (Camera(y=2.6, height=12, size=(1920, 1080)), "Good, if the free cells and foundations go beside the columns."),
        (Camera(height=5), "Put the camera higher."),
        (Camera(height=35), "Bring the camera closer to the cards."),
        (Camera(turn=90, height=9), "Give the camera a quarter turn."),
        (Camera(turn=20, height=9), "Turn the camera a little anticlockwise, as seen from above."),
        (Camera(turn=20, height=9, mirror=-1), "Turn the camera a little anticlockwise, as seen from above."),
        (Camera(x=4), "Move the camera to your left."),
        (Camera(x=4, turn=180), "Move the camera to your left."),
        (Camera(y=-2), "Move the camera towards you."),
        (Camera(y=20, height=8, tilt=67, turn=90), "Put the camera over the cards, looking straight down."),
        (laptop(), "Good. The table is well framed."),
        (laptop(books=25, lid=40, away=8.5), "Good. The table is well framed."),
        (laptop(books=5, lid=20, away=11), "Raise the camera with several more books."),
        (laptop(lid=33, away=7), "Tilt the lid, or the camera, further down."),
        (laptop(away=12), "Slide the camera closer to the cards."),
        (laptop(aside=3), "Move the camera to your right."),
    ],
)
def test_the_words_are_the_players_whatever_way_the_camera_looks(camera, words):
    assert framing(camera.observe(DEAL)).text == words


def test_a_few_cards_at_the_pictures_edge_get_advice_that_names_no_side():
    assert framing(Camera(x=-6.9).observe(FEW)).text == "Put the camera over the cards, looking straight down."


def test_nothing_is_said_without_cards_or_while_the_camera_is_moved():
    everywhere, badly_framed = Mask(np.ones((1, 1), bool)), Camera(height=5).observe(DEAL)
    assert framing(Camera(x=40).observe(DEAL)) is None
    assert framing(replace(badly_framed, moving=everywhere)) is None
    assert framing(replace(badly_framed, unread=everywhere)) is None


def test_the_words_also_lead_to_a_good_place_from_rendered_pictures(card_artwork):
    rng, deck, size = np.random.default_rng(2), artwork_deck("atlasnye"), (1280, 960)
    table = Table(rng, CARD_HEIGHT, 0.28, sloppy=0.3)
    table.lay_out(Position.deal(617))
    shot = Shot(deck, surface(rng, size, "wood"), np.eye(3), Optics.random(rng, size, 10, harsh=0), shadow=0.5)

    def look(camera):
        return Watcher().observe(replace(shot, view=camera.view).render(rng, table.placed(), shot.whole), 0)

    camera, said = guide(Camera(x=2.5, height=10, turn=100, size=size), look, rng)
    assert [said[0].step, said[-1].step] == [CameraMove.QUARTER_TURN, CameraMove.GOOD]
    assert camera.shows(table.starts).all()
