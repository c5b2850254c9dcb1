"""Commands on photos: scan and read."""

import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path

import numpy as np

from ...engine.coach import Hint
from ...engine.position import Position
from ...engine.rules import Rules
from ...referee.photo import PhotoTable
from ...vision.photo import TooManyCardsError, scan_photo
from ...vision.piles import SeenCard
from ..drawing.overlay import draw_view
from ..drawing.scan import draw_piles
from ..errors import DONE, NO, UserError, tell
from ..outputs import identity
from ..pictures import load_picture, load_with_scale, save_picture
from ..view.scene import arrow_along, scene_of
from ..view.view import Banner, View
from .arguments import for_each, rules_of


@contextmanager
def _within_limits(name: str) -> Iterator[None]:
    try:
        yield
    except TooManyCardsError as error:
        raise UserError(f"{name}: {error}") from None


def scan(options: Namespace) -> int:
    taken = set(map(identity, options.images))

    def one(name: str) -> int:
        image, scale = load_with_scale(name)
        with _within_limits(name):
            piles = scan_photo(image, scale=scale)
        if options.json:
            print(json.dumps({"file": name, "piles": [list(map(_fields_of, pile)) for pile in piles]}))
        elif piles:
            print(f"# {name}", *(" ".join(map(str, pile)) for pile in piles), sep="\n")
        if not piles:
            tell(f"{name}: I can't see any cards. Show their corners, in good light.")
        if options.draw:
            # The plain name may be that of another photo, or of the drawing of a namesake from another folder.
            endings = chain(["scan"], (f"scan-{number}" for number in count(2)))
            paths = (Path(options.draw, f"{Path(name).stem}-{ending}.jpg") for ending in endings)
            path = next(path for path in paths if identity(path) not in taken)
            save_picture(path, draw_piles(image, piles, scale))
            taken.add(identity(path))
        return DONE

    return for_each(options.images, one, "photo")


def _fields_of(card: SeenCard) -> dict[str, object]:
    x, y = card.index
    return {"card": card.name, "confidence": card.confidence, "x": x, "y": y, "corners": card.corners}


def read(options: Namespace) -> int:
    def one(name: str) -> int:
        image, scale = load_with_scale(name)
        with _within_limits(name):
            table = PhotoTable(image, rules_of(options))
        if table.stand_in:
            tell(f"{name}: {table.stand_in.headline}")
        texts = [problem.text for problem in table.problems]
        if options.json:
            board = f"{table.position}\n" if table.position else None
            places = [
                problem.at and (table.plane.to_pixels(np.array(problem.at)) * scale).round().tolist()
                for problem in table.problems
            ]
            print(json.dumps({"file": name, "board": board, "problems": texts, "problems_at": places}))
        elif table.position:
            print(f"# {name}\n{table.position}" if len(options.images) > 1 else table.position)
        else:
            for text in texts:
                tell(f"{name}: {text}")
        return DONE if table.position else NO

    return for_each(options.images, one, "photo")


@dataclass(frozen=True)
class SettledPhoto:
    image: np.ndarray
    position: Position
    table: PhotoTable

    def draw_hint(self, hint: Hint, path: Path) -> None:
        scene = scene_of(self.table.report(), arrow=arrow_along(self.table.way_of(hint.move), "hint"))
        view = View(Banner("hint", hint.text), scene, phase="playing")
        save_picture(path, draw_view(self.image, view, (1600, 1000)).pixels)


def settled_photo(name: str, rules: Rules) -> SettledPhoto:
    image = load_picture(name)
    with _within_limits(name):
        table = PhotoTable(image, rules)
    if not table.position:
        raise UserError(f"{name}: {table.problems[0].text}")
    return SettledPhoto(image, table.position, table)
