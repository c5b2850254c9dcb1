"""FreeCell with real cards: a webcam referee and coach. The names below are the whole Python API."""

from freecell_cam.engine.cards import Card
from freecell_cam.engine.coach import Coach, Hint
from freecell_cam.engine.fouls import Foul
from freecell_cam.engine.moves import Move
from freecell_cam.engine.position import Position
from freecell_cam.engine.rules import Rules
from freecell_cam.engine.solver import Solution, solve

__version__ = "0.2.0"
__all__ = ["Card", "Coach", "Foul", "Hint", "Move", "Position", "Rules", "Solution", "solve"]
