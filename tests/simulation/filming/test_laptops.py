import numpy as np
import pytest

pytest.importorskip("moderngl")
pytest.importorskip("pygltflib")
pytest.importorskip("scipy")

from benchmarks.laptop import outcome
from freecell_cam.models.scenes.solid.laptop import Laptop
from freecell_cam.referee.reporting.viewpoint import Viewpoint
from freecell_cam.vision.plane import Plane

GAME = np.array([(-5, -2.5), (5, -2.5), (5, 5), (-5, 5)])


def test_the_guide_tells_a_laptops_height_and_tilt_from_its_view():
    camera = Laptop(books=300, tilt=np.radians(40)).facing(GAME).camera
    viewpoint = Viewpoint(camera.size, Plane(np.linalg.inv(camera.view)))
    assert viewpoint.is_like_a_laptops
    assert (viewpoint.height_cm, viewpoint.lid) == pytest.approx((camera.eye[2] / 10, 40), rel=0.07)


def test_no_game_fits_behind_the_keyboard_of_a_laptop_that_is_low_and_nearly_shut():
    assert Laptop(books=100, tilt=np.radians(55)).facing(GAME) is None


@pytest.mark.usefixtures("opengl")
def test_the_set_up_that_the_manual_advises_reads_a_deal_and_is_called_good():
    assert outcome("opposite", books=32, degrees=45, seed=2)["both"]
