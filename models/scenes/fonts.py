"""Letters and suit signs from Debian's fonts, as ink masks."""

import re
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from .artwork import MissingArtworkError, trim

FONTS = Path("/usr/share/fonts")
# The start of each family's file names. No held-out family is a clone of a training one.
TRAINING = (
    *("B612-", "BebasNeue-", "C059-", "Cabin-", "CharisSIL-", "Courier Prime", "DejaVuSans", "DejaVuSerif"),
    *("Dosis-", "Go-Mono", "LeagueSpartan-", "LiberationMono-", "LiberationSans-", "LiberationSerif-"),
    *("LinLibertine_R", "NimbusMonoPS-Bold", "NimbusSansNarrow-", "OldStandard-", "OpenSans-", "P052-"),
    *("RobotoCondensed-", "RobotoSlab-", "RobotoSlab-", "routed-gothic", "URWBookman-", "URWGothic-"),
    *("YanoneKaffeesatz-", "cmunbx.", "cmuntb.", "cmunobx."),
    *("NotoSerif-ExtraCondensed", "NotoSerif-Condensed", "NotoSans-ExtraCondensed", "LeagueMono-", "Yrsa-"),
)
HELD_OUT = ("Caladea-", "Carlito-", "Lato-", "PTF", "PTN")
SUIT_SIGNS = (
    *("DejaVuSans.", "FreeSerif.", "FreeSans.", "LiberationSerif-Regular", "Symbola", "STIXGeneral-Regular"),
    *("LinLibertine_R.", "Go-Regular"),
)
UNLIKE_CARDS = re.compile(r"(?i:ita[l.]|obli|thin|hair|light|math|display|outline)|I\.|56|76")


@cache
def family(name: str) -> list[Path]:
    files = [
        path
        for path in sorted(FONTS.rglob(f"{name}*"))
        if path.suffix in (".ttf", ".otf") and not UNLIKE_CARDS.search(path.name)
    ]
    if not files:
        raise MissingArtworkError(f"No font named {name}*: install the font packages in docs/model-card.md.")
    return files


def pick(rng: np.random.Generator, held_out: bool = False, text: str = "") -> Path:
    """Return a font that has all the letters of `text`."""
    while True:
        files = family(str(rng.choice(HELD_OUT if held_out else TRAINING)))
        font = files[rng.integers(len(files))]
        if all(letter.isascii() or _has(font, letter) for letter in text):
            return font


@cache
def _has(font: Path, letter: str) -> bool:
    mask = glyph(font, letter)
    return bool(mask.size) and not np.array_equal(mask, glyph(font, "\uffff"))


@cache
def glyph(font: Path, text: str) -> np.ndarray:
    page = Image.new("L", (100 * len(text) + 40, 150))
    ImageDraw.Draw(page).text((20, 110), text, 255, _opened(font), anchor="ls")
    return trim(np.asarray(page))


@cache
def _opened(font: Path) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, 84, layout_engine=ImageFont.Layout.BASIC)
