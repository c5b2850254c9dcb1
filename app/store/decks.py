"""The glyphs that the player has named, kept as small pictures so that any later weights can use them.

In format 1, each group of crops is one PNG in base 64, the crops stacked from top to foot. A crop is 48 × 40 pixels,
upright and dark on light, with a rank 14 pixels high that is centred on (23.5, 11.5). Only a joker that
stands in for a card has a "suit".
"""

from pathlib import Path

import cv2
import msgspec
import numpy as np

from ...vision.reader.memory import MOST_TEMPLATES, DeckLook, DeckMemory, Template
from . import files

FORMAT = 1
CROP = (40, 48, 3)
RANKS, SUITS = list("A23456789TJQK"), list("CDHS")


class _Lesson(msgspec.Struct, omit_defaults=True):
    rank: str
    glyphs: bytes
    rivals: bytes
    deck: bytes
    suit: str | None = None


class _Stored(msgspec.Struct):
    lessons: list[_Lesson]


def load_decks() -> DeckMemory:
    return files.read(_path(), FORMAT, _memory, _Stored) or DeckMemory()


def save_decks(memory: DeckMemory, before: tuple[Template, ...] | None = None) -> str | None:
    """Save the memory, and return a warning if the disk refuses. An empty memory leaves no file.

    With `before`, only the change since then is saved, so what other programs have learned or forgotten stays so.
    """
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        with files.lock():
            templates = memory.templates if before is None else _merged(before, memory.templates)
            if templates:
                files.write(_path(), FORMAT, msgspec.to_builtins(_Stored(list(map(_lesson, templates)))))
            else:
                _path().unlink(missing_ok=True)
    except OSError as error:
        return f"What was learned of this deck can't be saved in {_path()} ({files.cause_of(error)})."
    return None


def _path() -> Path:
    return files.data_folder() / "decks.json"


def _merged(before: tuple[Template, ...], after: tuple[Template, ...]) -> tuple[Template, ...]:
    """Return the saved templates, changed in the way that `before` became `after`."""
    saved = files.read_or_raise(_path(), FORMAT, _memory, _Stored) or DeckMemory()
    added = [template for template in after if template not in before]
    removed = [template for template in before if template not in after]
    outdated = set(map(_identity, added + removed))
    return (*(template for template in saved.templates if _identity(template) not in outdated), *added)[
        -MOST_TEMPLATES:
    ]


def _identity(template: Template) -> tuple[int, int | None, bytes]:
    """Return what is the same for a template and for its copy from the file."""
    return template.rank, template.suit, template.glyphs.tobytes()


def _lesson(template: Template) -> _Lesson:
    suit = None if template.suit is None else SUITS[template.suit]
    glyphs, rivals, deck = map(_png, (template.glyphs, template.rivals, template.deck.samples))
    return _Lesson(RANKS[template.rank], glyphs, rivals, deck, suit)


def _memory(stored: _Stored) -> DeckMemory:
    return DeckMemory(tuple(map(_template, stored.lessons)))


def _template(lesson: _Lesson) -> Template:
    suit = None if lesson.suit is None else SUITS.index(lesson.suit)
    look = DeckLook(_crops(lesson.deck))
    return Template(RANKS.index(lesson.rank), _crops(lesson.glyphs), _crops(lesson.rivals), look, suit)


def _png(crops: np.ndarray) -> bytes:
    return cv2.imencode(".png", np.concatenate(crops))[1].tobytes() if len(crops) else b""


def _crops(png: bytes) -> np.ndarray:
    pixels = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR) if png else np.zeros(0, np.uint8)
    return np.asarray(pixels).reshape(-1, *CROP)
