"""The glyphs that the player has named, kept as small pictures so that any later weights can use them.

In format 1, each group of crops is one PNG in base 64, the crops stacked from top to foot. A crop is 48 × 40 pixels,
upright and dark on light, with a rank 14 pixels high that is centred on (23.5, 11.5).
"""

import base64
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ...vision.reader.memory import DeckLook, DeckMemory, Lesson
from . import files

FORMAT = 1
CROP = (40, 48, 3)
RANKS = list("A23456789TJQK")


def load_decks() -> DeckMemory:
    return files.read(_path(), FORMAT, _memory) or DeckMemory()


def save_decks(memory: DeckMemory) -> str | None:
    """A warning, if the disk refuses. An empty memory leaves no file."""
    lessons = [
        {
            "rank": RANKS[lesson.rank],
            "glyphs": _text(lesson.glyphs),
            "rivals": _text(lesson.rivals),
            "deck": _text(lesson.deck.samples),
        }
        for lesson in memory.lessons
    ]
    try:
        if lessons:
            files.write(_path(), FORMAT, {"lessons": lessons})
        else:
            _path().unlink(missing_ok=True)
    except OSError as error:
        return f"What was learned of this deck can't be saved in {_path()} ({error.strerror})."
    return None


def _path() -> Path:
    return files.data_folder() / "decks.json"


def _memory(fields: dict[str, Any]) -> DeckMemory:
    return DeckMemory(
        tuple(
            Lesson(
                RANKS.index(one["rank"]), _crops(one["glyphs"]), _crops(one["rivals"]), DeckLook(_crops(one["deck"]))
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
