"""Observations in a file, so that a game can be replayed without its pictures."""

import gzip
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from itertools import accumulate, islice
from operator import or_
from pathlib import Path
from typing import Any

import numpy as np

from ..conditions import Conditions
from ..detections import Detections
from ..observation import Looks, Mask, Observation, Sight, Tracks, coincide
from ..plane import CARD_HEIGHT, Plane

FORMAT = 2
MOST_PLACES = 3 * 52  # of those where a card has lately been
MASKS = ("hand", "moving", "unread")
STORED_AS = {"corner_counts": "ends", "index_xy": "marks"}  # The format has these names for two fields of `Detections`.


def save_observations(path: Path, observations: Iterable[Observation]) -> None:
    """Write gzipped JSON lines: the format, then for each observation the fields that differ from the one before."""
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        print(json.dumps({"format": FORMAT}), file=file)
        before: dict[str, Any] = {}
        for fields in map(_fields, observations):
            news = {
                name: value
                for name, value in fields.items()
                if name not in before or not np.array_equal(value, before[name])
            }
            print(json.dumps(news, default=np.ndarray.tolist), file=file)
            before = fields


def load_observations(path: Path) -> Iterator[Observation]:
    """Yield the observations in a file. Raise ValueError if it is of a newer format."""
    with gzip.open(path, "rt", encoding="utf-8") as file:
        if (version := json.loads(file.readline())["format"]) > FORMAT:
            raise ValueError("It is from a newer freecell-cam.")
        lines = accumulate(map(json.loads, file), or_, initial=_fields(Observation(0)))
        observations = map(_observation, islice(lines, 1, None))
        yield from with_looks(observations) if version == 1 else observations


def with_looks(observations: Iterable[Observation]) -> Iterator[Observation]:
    """Yield the observations with the looks that their masks and tracks imply, since format 1 holds none."""
    places = np.zeros((0, 2))
    for observation in observations:
        centres = observation.tracks.cards.centres
        places = np.vstack([centres, places[~coincide(places, centres)]])[:MOST_PLACES]
        has_a_card = (abs(places[:, None] - centres) < (1 / 2, CARD_HEIGHT)).all(2).any(1)
        sights = np.select([observation.disturbs(places), has_a_card], [Sight.HAND, Sight.CARD], Sight.BARE)
        yield replace(observation, looks=Looks(observation.time, places, sights))


def _fields(observation: Observation) -> dict[str, Any]:
    plane = observation.plane
    fields = {"time": observation.time, "ids": observation.tracks.ids, "plane": plane and plane.matrix}
    fields |= {f"look_{name}": values for name, values in vars(observation.looks).items()}
    fields |= {STORED_AS.get(name, name): values for name, values in vars(observation.tracks.cards).items()}
    fields |= {"conditions": asdict(observation.conditions), "stacks": observation.stacks}
    for name in MASKS:
        mask: Mask = getattr(observation, name)
        edges = np.flatnonzero(np.diff(mask.cells.ravel(), prepend=False))  # where each run of cells begins or ends
        fields |= {name: np.array([*mask.cells.shape, *edges]), f"{name}_grid": mask.grid.matrix}
    return fields


def _observation(fields: dict[str, Any]) -> Observation:
    blank = vars(Detections.none())
    cards = {
        name: np.array(fields[STORED_AS.get(name, name)], like.dtype).reshape(-1, *like.shape[1:])
        for name, like in blank.items()
    }
    masks = []
    for name in MASKS:
        rows, columns, *edges = fields[name]
        cells = np.bincount(np.array(edges, int), minlength=rows * columns).cumsum() % 2 == 1
        masks.append(Mask(cells.reshape(rows, columns), Plane(np.array(fields[f"{name}_grid"]))))
    hand, moving, unread = masks
    measures: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields["conditions"].items()}
    plane = None if fields["plane"] is None else Plane(np.array(fields["plane"]))
    tracks = Tracks(np.array(fields["ids"], int), Detections(**cards))
    places = np.array(fields["look_places"], float).reshape(-1, 2)
    looks = Looks(fields["look_time"], places, np.array(fields["look_sights"], int).reshape(len(places)))
    stacks = np.array(fields["stacks"], float).reshape(-1, 2)
    return Observation(fields["time"], tracks, hand, moving, unread, plane, Conditions(**measures), looks, stacks)
