"""A photograph of a fresh deal with a chosen deck and camera, for measuring and teaching the reader."""

from collections.abc import Sequence

import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.glyphs import by_rank
from freecell_cam.models.scenes.camera import Optics, project, viewpoint
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.decks import Deck, designed_deck
from freecell_cam.models.scenes.palettes import USUAL_INKS, random_palette
from freecell_cam.models.scenes.surfaces import surface
from freecell_cam.vision.photo import scan_photo
from freecell_cam.vision.reader.memory import DeckMemory
from freecell_cam.vision.reader.reading import read_picture

from .tables import Shot, Table, framed

SIZE = (1600, 900)
GREEK = "Ω Φ Σ Ψ"  # a lettering that training never sees


def deck_of(lettering: str = "A J Q K", inks: tuple[int, ...] = USUAL_INKS, dark: bool = False, seed: int = 1) -> Deck:
    rng = np.random.default_rng(seed)
    return designed_deck(rng, by_rank(lettering), random_palette(rng, inks, dark), held_out=True)


class Scene:
    """A deal, or the given cards, and a photograph of it.

    `step` is in card widths. `tilt` is in degrees, as is the camera's `bearing` round the table from the player.
    """

    def __init__(
        self,
        deck: Deck,
        tilt: float = 15,
        step: float | None = None,
        deal: int = 1,
        cards: Sequence[Placed] = (),
        size: tuple[int, int] = SIZE,
        bearing: float = 0,
    ) -> None:
        rng = np.random.default_rng(deal)
        table = Table(rng, deck.height, deck.strip, sloppy=0.2)
        table.step = step or table.step
        self.position = Position.deal(deal)
        table.lay_out(self.position)
        self.cards = cards or table.placed()
        self._rank_to_centre = deck.height / 2 - deck.rank_boxes[7, 1]
        turn = np.radians(bearing)
        self.view = framed(viewpoint(turn, np.radians(tilt), turn, 12), table.corners(7), size)
        shot = Shot(deck, surface(rng, size, "wood"), self.view, Optics.random(rng, size, 12, 0), 0.4)
        self.image = shot.render(rng, self.cards, shot.whole)

    def misread(self, memory: DeckMemory | None = None) -> dict[int, np.ndarray]:
        """Return the cards that are not the likeliest reading at their places, each with the points of its indices."""
        indices, _ = read_picture(self.image, memory=memory)
        rank, below, middle, _ = project(np.linalg.inv(self.view), indices.points).transpose(1, 0, 2)
        # The finder only guesses how far down a card goes, which in a column may point at the next one.
        centres = np.column_stack([middle[:, 0], rank[:, 1] + np.sign(below - rank)[:, 1] * self._rank_to_centre])
        apart = np.linalg.norm(centres[:, None] - [(placed.x, placed.y) for placed in self.cards], axis=2)
        own = {placed.card or 0: indices[apart.argmin(1) == i] for i, placed in enumerate(self.cards)}
        return {card: seen.points for card, seen in own.items() if seen.log_probabilities.sum(0).argmax() != card}

    def taught(self, corrections: int) -> DeckMemory:
        """Return what a player teaches by naming one misread card after another."""
        memory = DeckMemory()
        for _ in range(corrections):
            if found := [(card, points) for card, points in self.misread(memory).items() if len(points)]:
                memory.learn(self.image, found[0][1], found[0][0])
        return memory

    def piles(self, memory: DeckMemory | None = None) -> list[list[str]]:
        return [[card.name for card in pile] for pile in scan_photo(self.image, memory)]
