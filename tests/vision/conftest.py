import shutil
from pathlib import Path

import cv2
import pytest

from freecell_cam.models.scenes import artwork, fonts


def artwork_is_installed():
    try:
        return artwork.SHEETS.exists() and shutil.which("rsvg-convert") and all(map(fonts.family, fonts.HELD_OUT))
    except artwork.MissingArtworkError:
        return False


@pytest.fixture(scope="module", autouse=True)
def any_artwork(root):
    """Without Debian's artwork, tables are rendered from the three sheets beside this file and the window's font."""
    with pytest.MonkeyPatch.context() as patch:
        if not artwork_is_installed():
            sheets = Path(__file__).with_name("artwork")
            patch.setattr(artwork, "rasterise", lambda path: cv2.imread(str(sheets / f"{path.stem}.webp")))
            patch.setattr(artwork, "TRAINING", artwork.HELD_OUT)
            # Twice, so that picking one draws a random number as in a real family, and the decks stay the same.
            patch.setattr(fonts, "family", lambda name: [root / "app" / "fonts" / "DejaVuSans-Bold.ttf"] * 2)
        yield
