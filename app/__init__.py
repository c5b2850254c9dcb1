"""FreeCell with real cards: a webcam referee and coach. The names below are the whole Python API."""

from .coach import Coach, Hint
from .engine.cards import Card
from .engine.fouls import Foul
from .engine.moves import Move
from .engine.position import Position
from .engine.rules import Rules
from .engine.solver import Solution, solve

__all__ = ["Card", "Coach", "Foul", "Hint", "Move", "Position", "Rules", "Solution", "solve"]
