"""What the player has said about tracks. It follows each card wherever it goes."""

from dataclasses import dataclass, replace

import numpy as np

from ...engine.cards import Card
from ...vision.observation import Tracks


@dataclass(frozen=True)
class Correction:
    track_id: int
    card: Card | None  # None for what is not a card
    renamed: tuple[Card, Card] | None = None  # the two that changed names in the game because of it
    time: float = 0.0


def dismissed(tracks: Tracks, are_strays: np.ndarray) -> Tracks:
    """Return the tracks, with no confidence left in those that the (n,) bool array marks."""
    if not are_strays.any():
        return tracks
    return replace(tracks, cards=replace(tracks.cards, confidence=np.where(are_strays, 0, tracks.cards.confidence)))


def corrected(tracks: Tracks, corrections: list[Correction]) -> Tracks:
    """Return the tracks as the player has named them. A later word on a track, or on a card, overrides the earlier."""
    if not corrections:
        return tracks
    said: dict[int, Card | None] = {}
    for correction in corrections:
        said = {track_id: card for track_id, card in said.items() if card is None or card != correction.card}
        said[correction.track_id] = correction.card
    probabilities, confidence = tracks.cards.probabilities.copy(), tracks.cards.confidence.copy()
    for track_id, card in said.items():
        there = tracks.ids == track_id
        confidence[there] = card is not None
        if card is not None:
            probabilities[there] = np.arange(52) == card
    return replace(tracks, cards=replace(tracks.cards, probabilities=probabilities, confidence=confidence))
