import os
import subprocess
import sys

import pytest

from freecell_cam.app.environment import SET_BY_OPENCV


@pytest.mark.skipif(sys.platform != "linux", reason="only OpenCV's wheel for Linux brings Qt")
@pytest.mark.parametrize("own", [{}, {"LD_LIBRARY_PATH": "/opt/a:/opt/b"}])
def test_children_get_the_environment_as_it_was_before_opencv_was_imported(own):
    code = (
        "import os; from freecell_cam.app.environment import child_environment; before = dict(os.environ); import cv2;"
        "print(dict(os.environ) == before, child_environment() == before)"
    )
    clean = {name: value for name, value in os.environ.items() if name not in SET_BY_OPENCV}
    assert subprocess.check_output([sys.executable, "-c", code], env=clean | own).split() == [b"False", b"True"]
