"""Detections → piles, whatever the game and however much of the deck is there."""

from dataclasses import dataclass

import numpy as np

from ..engine.cards import DECK, RANKS, Card
from .detections import Detections
from .identity import NO_CARD, STRAY, margins, name_cards
from .plane import CARD_HEIGHT, Plane, outlines
from .reader.indices import SURE

SAME_PILE = (0.62, CARD_HEIGHT * 0.9)  # card widths, across and along both, within which two cards overlap
SQUARED = 0.12  # card widths; a pile that spreads less is ordered by how many corners show
SETTLED = 0.98  # the chance granted to a name that the other cards leave as the only one
BEYOND_DOUBT = 0.99  # Nearly all real cards reach this confidence, while dates on a calendar may come close to it.
BOTH_SUITS = 0.2  # the least chance of each, for a card to be named by its colour alone
SUIT_SHOWS = 0.62  # share of its colour's chance that a suit needs in order to be named


Point = tuple[int, int]  # x and y, in pixels


@dataclass(frozen=True)
class SeenCard:
    """A card in a picture. Its points are pixels, as x and y."""

    name: str
    """Its rank and suit, as in `TH`. If the suit is covered, its colour stands in: `Tr` or `Tb`."""
    confidence: float
    """The chance that the name is right, from 0 to 1."""
    index: Point
    """Where its rank is printed."""
    corners: tuple[Point, ...]
    """The four corners of the whole card, in order around it. Those that are covered are inferred."""

    @property
    def card(self) -> Card | None:
        """The card, or None if its suit is covered."""
        return None if self.name[1] in "rb" else Card.parse(self.name)

    def __str__(self) -> str:
        """Return its name, with a question mark if that is in doubt."""
        return self.name if self.confidence >= BEYOND_DOUBT else f"{self.name}?"


def find_piles(detections: Detections, plane: Plane, scale: float = 1) -> list[list[SeenCard]]:
    """Return the piles from left to right, each from buried to exposed. Their points are multiplied by `scale`."""
    detections = detections[(detections.confidence > 0.5) & ~detections.is_joker]
    evidence = np.log(detections.probabilities + 1e-9)
    # A doubtful detection gives up its name easily, and so casts little doubt on a sure one.
    as_double = evidence.max(1, initial=-99) + np.log(1 - detections.confidence + np.exp(STRAY))
    naming = name_cards(evidence, as_double)
    certainty = 1 / (1 + np.exp(-margins(evidence, as_double, naming)))
    turned = (outlines(np.zeros(2), 0) @ (1, 1j)) * np.exp(-1j * detections.angles)[:, None]
    corners = detections.centres[:, None] + np.stack([turned.real, turned.imag], axis=2)
    pixels = (plane.to_pixels(np.concatenate([detections.index_xy[:, None], corners], 1)) * scale).round().astype(int)

    def scanned(i: int) -> SeenCard:
        card = DECK[evidence[i].argmax() if naming.cards[i] == NO_CARD else naming.cards[i]]
        own, twin = detections.probabilities[i, [card, card ^ 3]]
        word, chance = str(card), min(certainty[i], own if naming.cards[i] == NO_CARD else max(own, SETTLED))
        if certainty[i] < SUIT_SHOWS and min(own, twin) > BOTH_SUITS:
            word, chance = RANKS[card.rank - 1] + "br"[card.red], own + twin
        index, *around = ((x, y) for x, y in pixels[i].tolist())
        return SeenCard(word, round(float(chance * detections.confidence[i]), 4), index, tuple(around))

    # A doubtful detection of a card that lies elsewhere is a bit of a court figure, or of a covered index.
    real = np.flatnonzero((naming.cards != NO_CARD) | (detections.confidence > SURE))
    piles = [_ordered(detections, real[pile].tolist()) for pile in _overlapping(detections[real])]
    piles.sort(key=lambda pile: detections.centres[pile[0], 0])
    found = [[scanned(i) for i in pile] for pile in piles]
    # Nothing covers a lone card's suit. A doubtful rank with none is print.
    return [pile for pile in found if pile[1:] or pile[0].card is not None or pile[0].confidence > SURE]


def is_whole_deck(piles: list[list[SeenCard]]) -> bool:
    """Return whether each card of one deck is plain to see, or may lie under a lone card of its suit, as at home."""
    seen = [card for pile in piles for card in pile]
    cards = {card.card for card in seen if card.confidence >= BEYOND_DOUBT} - {None}
    lone = {pile[0].card for pile in piles if len(pile) == 1}
    for suit in range(4):
        ranks = [rank for rank in range(1, 14) if Card.of(rank, suit) in cards]
        if not ranks or len(ranks) != 14 - ranks[0] or (ranks[0] > 1 and Card.of(ranks[0], suit) not in lone):
            return False
    return len(cards) == len(seen)


def _overlapping(detections: Detections) -> list[list[int]]:
    within = (abs(detections.offsets(detections.centres)) < SAME_PILE).all(2)
    touching = np.asarray(within & within.T)
    piles, left = [], set(range(len(detections)))
    while left:
        pile = [min(left)]
        for card in pile:
            left.discard(card)
            pile += [other for other in sorted(left) if touching[card, other] and other not in pile]
        piles.append(pile)
    return piles


def _ordered(detections: Detections, pile: list[int]) -> list[int]:
    """Order a pile from buried to exposed. A buried card shows the side that faces away from those on it."""
    cards = detections[np.array(pile)]
    centres = cards.offsets(cards.centres)[:, 0]  # as the first card lies
    ends = np.where(
        np.cos(cards.angles - cards.angles[0])[:, None] > 0, cards.corner_counts, cards.corner_counts[:, ::-1]
    )
    width, height = np.ptp(centres, axis=0)
    if max(width, height) < SQUARED:
        depth = ends.sum(1)
    elif width > height:
        shown = ends.sum(1)[np.argsort(centres[:, 0])]
        depth = centres[:, 0] * (-1 if shown[0] > shown[-1] else 1)
    else:
        depth = centres[:, 1] * (-1 if (ends[:, 0] - ends[:, 1]).sum() < 0 else 1)
    return [pile[i] for i in np.argsort(depth, kind="stable")]
