"""The glyphs that the player has named, kept as small pictures so that any later weights can use them.

In format 1, each group of crops is one PNG in base 64, the crops stacked from top to foot. A crop is 48 × 40 pixels,
upright and dark on light, with a rank 14 pixels high that is centred on (23.5, 11.5). Only a joker that
stands in for a card has a "suit".
"""

import base64
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...vision.reader.memory import MOST_TEMPLATES, DeckLook, DeckMemory, Template
from . import files

FORMAT = 1
CROP = (40, 48, 3)
RANKS, SUITS = list("A23456789TJQK"), list("CDHS")


def load_decks() -> DeckMemory:
    return files.read(_path(), FORMAT, _memory) or DeckMemory()


def save_decks(memory: DeckMemory, before: tuple[Template, ...] | None = None) -> str | None:
    """Save the memory, and return a warning if the disk refuses. An empty memory leaves no file.

    With `before`, only the change since then is saved, so what other programs have learned or forgotten stays so.
    """
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        with files.lock():
            templates = memory.templates if before is None else _merged(before, memory.templates)
            if templates:
                files.write(_path(), FORMAT, {"lessons": list(map(_fields, templates))})
            else:
                _path().unlink(missing_ok=True)
    except OSError as error:
        return f"What was learned of this deck can't be saved in {_path()} ({files.cause_of(error)})."
    return None


def _path() -> Path:
    return files.data_folder() / "decks.json"


def _merged(before: tuple[Template, ...], after: tuple[Template, ...]) -> tuple[Template, ...]:
    """Return the saved templates, changed in the way that `before` became `after`."""
    saved = files.read_or_raise(_path(), FORMAT, _memory) or DeckMemory()
    added = [template for template in after if template not in before]
    removed = [template for template in before if template not in after]
    outdated = set(map(_identity, added + removed))
    return (*(template for template in saved.templates if _identity(template) not in outdated), *added)[
        -MOST_TEMPLATES:
    ]


def _identity(template: Template) -> tuple[int, int | None, bytes]:
    """Return what is the same for a template and for its copy from the file."""
    return template.rank, template.suit, template.glyphs.tobytes()


def _fields(template: Template) -> dict[str, str]:
    return {
        "rank": RANKS[template.rank],
        "glyphs": _text(template.glyphs),
        "rivals": _text(template.rivals),
        "deck": _text(template.deck.samples),
    } | ({} if template.suit is None else {"suit": SUITS[template.suit]})


def _memory(fields: dict[str, Any]) -> DeckMemory:
    return DeckMemory(
        tuple(
            Template(
                RANKS.index(one["rank"]),
                _crops(one["glyphs"]),
                _crops(one["rivals"]),
                DeckLook(_crops(one["deck"])),
                SUITS.index(one["suit"]) if "suit" in one else None,
            )
            for one in fields["lessons"]
        )
    )


def _text(cuts: np.ndarray) -> str:
    return base64.b64encode(cv2.imencode(".png", np.concatenate(cuts))[1].tobytes()).decode() if len(cuts) else ""


def _crops(text: str) -> np.ndarray:
    png = np.frombuffer(base64.b64decode(text, validate=True), np.uint8)
    pixels = cv2.imdecode(png, cv2.IMREAD_COLOR) if len(png) else np.zeros(0, np.uint8)
    return np.asarray(pixels).reshape(-1, *CROP)
