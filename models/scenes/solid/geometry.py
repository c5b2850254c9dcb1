"""Points, rotations and meshes."""

import math
from dataclasses import dataclass, field
from functools import cache

import numpy as np

CARD_WIDTH = 60.0  # This is in millimetres, between a bridge card's and a poker card's.


@dataclass(frozen=True)
class Mesh:
    points: np.ndarray  # (n, 3) in millimetres
    faces: np.ndarray  # (m, 3) numbers of points, anticlockwise from outside
    attributes: dict[str, np.ndarray] = field(default_factory=dict)  # (n, k) each, by its name in the vertex shader


def to_space(x: float, y: float, height: float = 0.0) -> np.ndarray:
    """Return the (3,) point that is `height` millimetres above a place on the table."""
    return np.array([x * CARD_WIDTH, -y * CARD_WIDTH, height])


def attitude(pitch: float, roll: float, yaw: float) -> np.ndarray:
    """Return the (3, 3) rotation by `roll` about y, then by `pitch` about x, and then by `yaw` about z."""
    cos, sin = math.cos, math.sin
    about_x = np.array([[1, 0, 0], [0, cos(pitch), -sin(pitch)], [0, sin(pitch), cos(pitch)]])
    about_y = np.array([[cos(roll), 0, sin(roll)], [0, 1, 0], [-sin(roll), 0, cos(roll)]])
    about_z = np.array([[cos(yaw), -sin(yaw), 0], [sin(yaw), cos(yaw), 0], [0, 0, 1]])
    return about_z @ about_x @ about_y


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def normals(points: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """Return (n, 3) the mean normal of the faces around each point."""
    a, b, c = points[faces.T]
    flat = np.cross(b - a, c - a)
    return unit(np.stack([np.bincount(faces.ravel(), axis.repeat(3), len(points)) for axis in flat.T], 1))


@cache
def grid_faces(rows: int, columns: int) -> np.ndarray:
    """Return the triangles of a grid whose points are numbered row by row."""
    i = np.arange(rows * columns, dtype=np.int32).reshape(rows, columns)[:-1, :-1].ravel()
    return np.r_[np.c_[i, i + 1, i + columns], np.c_[i + 1, i + columns + 1, i + columns]]


def smoothstep(low: float | np.ndarray, high: float | np.ndarray, value: np.ndarray) -> np.ndarray:
    share = ((value - low) / (high - low)).clip(0, 1)
    return share * share * (3 - 2 * share)


def linear(colour: tuple[float, ...] | np.ndarray) -> np.ndarray:
    """Return the share of light that a colour of 0 to 255 reflects."""
    return (np.asarray(colour) / 255) ** 2.2
