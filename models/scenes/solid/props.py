"""The meshes of what is in a room besides the cards and the arms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .geometry import Mesh, attitude, grid_faces, normals

HEAD_RADII = np.array([78, 98, 105])
MUG_COLOURS = [(0.42, 0.2, 0.06), (0.66, 0.72, 0.75), (0.08, 0.45, 0.7)]
HAIR_COLOURS = [(0.01, 0.012, 0.015), (0.02, 0.04, 0.08), (0.12, 0.25, 0.38), (0.4, 0.4, 0.4), (0.02, 0.06, 0.2)]


def table(edge: float, low: np.ndarray, high: np.ndarray) -> Mesh:
    """Return a table with a rounded near edge at y = `edge`. Its picture spans the (2,) corners `low` and `high`."""
    profile = [(edge - 8, -30), (edge - 8, -6), (edge - 5, -1.5), (edge, 0), (edge + 3, 0), (3000, 0)]
    mesh = _sheet(np.array([[(-3000, y, z), (3000, y, z)] for y, z in profile]), 1.0)
    bind = np.c_[(mesh.points[:, :2] - low) / (high - low), mesh.points[:, 2]]
    return replace(mesh, attributes=mesh.attributes | {"bind": bind})


def mug(rng: np.random.Generator, at: np.ndarray) -> list[Mesh]:
    colour, around = MUG_COLOURS[rng.integers(len(MUG_COLOURS))], np.linspace(0, 2 * np.pi, 32)
    cos, sin = np.cos(around), np.sin(around)
    profile = [(35, 0), (39, 5), (41, 50), (41, 90), (40, 93), (38, 93), (37, 90), (37, 66), (36.5, 65), (0.1, 65)]
    body = np.array([np.c_[radius * cos, radius * sin, z + 0 * cos] for radius, z in profile])
    colours = np.array([colour] * 4 + [(0.72, 0.78, 0.8)] * 4 + [(0.01, 0.03, 0.07)] * 2)[:, None]
    bends, tube = np.linspace(0, np.pi, 12), 27 + 5 * cos
    handle = np.array([np.c_[39 + tube * np.sin(bend), -7 * sin, 50 + tube * np.cos(bend)] for bend in bends])
    return [_sheet(body + at, colours), _sheet(handle @ attitude(0, 0, rng.uniform(0, 6)) + at, colour)]


def head(rng: np.random.Generator) -> Mesh:
    """Return a head of hair around 0, whose strands run from the crown."""
    up, around = np.meshgrid(np.linspace(-np.pi / 2, np.pi / 2, 10), np.linspace(0, 2 * np.pi, 90), indexing="ij")
    ball = np.dstack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])
    strands = rng.normal(0, 1, (1, 90, 1)) + rng.normal(0, 0.5, (10, 90, 1))
    strands[:, -1] = strands[:, 0]
    colour = np.array(HAIR_COLOURS[rng.integers(len(HAIR_COLOURS))]) * np.exp(0.3 * strands)
    return _sheet(ball * HEAD_RADII * (1 + 0.012 * strands) @ attitude(-0.7, 0, 0).T, colour)


def torso(edge: float, colour: np.ndarray) -> Mesh:
    """Return the body of a player who sits at the table's edge, up to the shoulders."""
    around = np.linspace(0, 2 * np.pi, 48)
    folds = 1 + 0.02 * np.sin(9 * around)
    profile = [(-200, 190, 190), (-120, 170, 125), (60, 165, 115), (280, 195, 115), (360, 170, 80), (390, 1, 1)]
    rings = [np.c_[x * folds * np.cos(around), y * folds * np.sin(around), z + 0 * around] for z, x, y in profile]
    return _sheet(np.array(rings) + (0, edge - 230, 0), colour)


def plate(corners: np.ndarray) -> Mesh:
    """Return a sheet of grey metal with these (2, 2, 3) corners."""
    return _sheet(corners, 0.3)


def _sheet(rows: np.ndarray, colour: float | Sequence[float] | np.ndarray) -> Mesh:
    """Return the mesh of a (rows, columns, 3) grid of points."""
    points, faces = rows.reshape(-1, 3).astype(float), grid_faces(*rows.shape[:2])
    colours = np.broadcast_to(colour, rows.shape).reshape(-1, 3)
    return Mesh(points, faces, {"normal": normals(points, faces), "colour": colours, "bind": 0 * points})
