import gc
from dataclasses import replace

import cv2
import numpy as np
import pytest

pytest.importorskip("moderngl")
pytest.importorskip("pygltflib")
pytest.importorskip("scipy")

import moderngl

from freecell_cam.models.scenes.camera import project
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.solid.camera import Camera
from freecell_cam.models.scenes.solid.grips import HOLDS
from freecell_cam.models.scenes.solid.hand import Hand
from freecell_cam.models.scenes.solid.phone import Phone, Quality
from freecell_cam.models.scenes.solid.poses import holding, reaching
from freecell_cam.models.scenes.solid.room import Room
from freecell_cam.models.scenes.solid.scene import Scene
from freecell_cam.models.scenes.solid.tabletops import TOPS

pytestmark = pytest.mark.usefixtures("opengl")
SIZE = (480, 320)
CARDS = [Placed(4 * column + row, 1.3 * column - 2, 0.4 * row) for column in range(4) for row in range(3)]


def new_scene(seed=0, **room):
    rng = np.random.default_rng(seed)
    camera = Camera.random(rng, SIZE, (0, 1), 55)
    return Scene(artwork_deck("lattmann"), camera, replace(Room.random(rng), **room), Hand.random(rng))


def filled(corners):
    return cv2.fillConvexPoly(np.zeros(SIZE[::-1], np.uint8), corners.round().astype(int), 1) > 0


@pytest.mark.parametrize("seed", range(4))
def test_a_card_is_drawn_where_the_view_puts_it(seed):
    scene = new_scene(seed, top="black")
    bare = scene.expose().light
    scene.lay([Placed(0, 0.5, 1.5, 0.3)])
    rows, columns = np.nonzero((scene.expose().light.astype(int) - bare).max(2) > 15)
    ((_, corners),) = scene.lying
    middle = project(scene.camera.view, np.array([0.5, 1.5]))
    assert np.allclose([columns.mean(), rows.mean()], middle, atol=2.5)
    assert np.allclose(corners.mean(0), middle, atol=1.5)


def test_drawing_only_what_changed_gives_the_whole_picture():
    scene, fresh, moved = new_scene(), new_scene(), [*CARDS[:-1], replace(CARDS[-1], x=-2, y=1.2)]
    scene.lay(CARDS)
    before = scene.expose([reaching(1, "open", 0, 1, 30)]).light
    scene.lay(moved)
    fresh.lay(moved)
    assert cv2.absdiff(scene.expose().light, fresh.expose().light).max() <= 1
    assert cv2.absdiff(scene.expose().light, before).max() > 40


@pytest.mark.parametrize("hold", HOLDS)
@pytest.mark.parametrize("side", [1, -1])
def test_a_held_card_is_at_the_fingers_and_not_in_the_hands_mask(hold, side):
    scene = new_scene()
    exposure = scene.expose([holding(side, hold, [Placed(7, 0, 1)], scene.deck.height, 30 * (hold != "slide"))])
    ((_, corners),) = exposure.held
    card = filled(corners)
    assert 0.01 < (exposure.hands[card] > 0).mean() < 0.95
    assert (exposure.hidden[card] > 0).mean() > 0.85


def test_a_hand_casts_a_shadow_and_a_moving_one_is_blurred():
    scene, arm = new_scene(top="white"), reaching(1, "flat", 0, 0, 40)
    bare, still = scene.expose().light.astype(int), scene.expose([arm])
    assert (bare - still.light)[still.hands == 0].max() > 15
    moving = scene.expose([arm], [replace(arm, at=arm.at + (25, 0, 0))])
    edges = [cv2.Canny(exposure.light, 60, 120).sum() for exposure in (moving, still)]
    assert edges[0] < edges[1] / 2


def test_glare_washes_a_card_out():
    plain, rng = new_scene(), np.random.default_rng(0)
    glaring = Scene(plain.deck, plain.camera, plain.room.with_glare(rng, plain.camera.eye, 0, 1), plain.hand)
    contrasts = []
    for scene in (plain, glaring):
        scene.lay([Placed(39, 0, 1)])
        picture = Phone(rng, SIZE, Quality()).photograph(scene.expose().light)
        contrasts.append(np.ptp(np.percentile(picture[filled(scene.lying[0][1])], [10, 90])))
    assert contrasts[1] < 0.6 * contrasts[0]


def test_every_top_is_drawn_and_a_dropped_room_frees_its_textures():
    def live_textures():
        gc.collect()
        return sum(type(thing) is moderngl.Texture for thing in gc.get_objects())

    new_scene(mug=(2, 0))
    before = live_textures()
    colours = {tuple(new_scene(top=top, mug=(2, 0)).expose().light.mean((0, 1)).round()) for top in TOPS}
    assert len(colours) == len(TOPS)
    assert live_textures() == before
