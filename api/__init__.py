"""FreeCell with real cards: a card reader, a referee and a coach. The names below are the whole Python API."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING

from freecell_cam.engine.cards import Card
from freecell_cam.engine.coach import Coach, Hint
from freecell_cam.engine.fouls import Foul
from freecell_cam.engine.moves import Move
from freecell_cam.engine.position import Position
from freecell_cam.engine.rules import Rules
from freecell_cam.engine.solver import Solution, solve
from freecell_cam.referee.announcements import Event

__version__ = "0.2.0"
__all__ = [
    "Card",
    "Coach",
    "Event",
    "Foul",
    "Hint",
    "Move",
    "Position",
    "Reading",
    "Referee",
    "Rules",
    "SeenCard",
    "Solution",
    "read",
    "scan",
    "solve",
]

# These need OpenCV and ONNX Runtime, which are slow to load, so each is imported when it is first used.
_MODULES = {
    "Reading": "app.library.photos",
    "read": "app.library.photos",
    "scan": "app.library.photos",
    "Referee": "app.library.referee",
    "SeenCard": "vision.piles",
}

if TYPE_CHECKING:
    from freecell_cam.app.library.photos import Reading, read, scan
    from freecell_cam.app.library.referee import Referee
    from freecell_cam.vision.piles import SeenCard
else:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(_import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
