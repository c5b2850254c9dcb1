"""Things on the table that look like cards and are not in the game."""

from dataclasses import replace

import cv2
import numpy as np

from freecell_cam.engine.cards import Card
from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.decks import WIDTH, Deck, random_deck
from freecell_cam.models.scenes.ink import any_colour

from .tables import Table


def scatter_strays(rng: np.random.Generator, table: Table, deck: Deck) -> list[str]:
    """Lay one or two strays on the table, and name them."""
    size = (WIDTH, round(deck.height * WIDTH))
    names = []
    for kind in rng.choice(["box", "joker", "foreign"], rng.choice([1, 1, 2]), replace=False):
        card = Card(int(rng.integers(52)))
        if kind == "joker":
            table.add_stray(None, distractors.joker(rng, size[1]))
            names.append("a joker")
        elif kind == "box":
            table.add_stray(card, _box(rng, deck.face(card), size))
            names.append(f"a box showing {card}")
        else:
            table.add_stray(card, cv2.resize(random_deck(rng, held_out=True).face(card), size))
            names.append(f"{card} of another deck")
    return names


def add_box(rng: np.random.Generator, table: Table, deck: Deck) -> str:
    """Lay the deck's box on the table, often straight. Most show the A♠, at three fifths of its size or more."""
    card = Card.parse("AS") if rng.random() < 0.7 else Card(int(rng.integers(52)))
    table.add_stray(card, _box(rng, deck.face(card), (WIDTH, round(deck.height * WIDTH)), widest_rim=80))
    if rng.random() < 0.5:
        table.strays[-1] = replace(table.strays[-1], angle=rng.normal(0, 0.05))
    return f"a box showing {card}"


def _box(rng: np.random.Generator, face: np.ndarray, size: tuple[int, int], widest_rim: int = 25) -> np.ndarray:
    rim = int(rng.integers(8, widest_rim))
    framed = cv2.copyMakeBorder(face, rim, rim, rim, rim, cv2.BORDER_CONSTANT, value=any_colour(rng, 0, 200))
    return cv2.resize(framed, size, interpolation=cv2.INTER_AREA)
