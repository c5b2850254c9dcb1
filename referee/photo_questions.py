"""What to ask the player when a photo leaves a card in doubt.

The cards of a column lie closer together than a finger is wide, so a tap never places a card. It only chooses what to
ask, and each question names a neighbouring card, which the player can check on the real table.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

import numpy as np

from ..engine.cards import Card
from ..vision.detections import Detections
from ..vision.observation import coincide
from .following.belief import USUAL_STEP
from .reading.columns import collide
from .reading.diagnosis import MANY, PLAINLY_READ
from .reading.piles import piles_of
from .reading.problems import Cause
from .reading.table import Reading

NOT_FOUND = -1  # stands for the track of a card that the reader did not find
LIKELY = 0.5  # the least evidence for a spot that is asked about although the player has not pointed at it
REACH = 1.5  # card widths from a tap within which the player may have meant a spot

Point = tuple[float, float]


@dataclass(frozen=True)
class Spot:
    """A place where a card lies, or where one may lie that was not found."""

    at: Point  # the card's centre
    track_id: int
    # How the spot is named to the player. "misread" is the place of the card that was read as `landmark`.
    # With "home" and "cell" the card is known, and the question is whether it lies in such a place.
    relation: Literal["on", "behind", "misread", "ringed", "alone", "home", "cell"]
    landmark: Card | None = None
    evidence: float = 0.0  # 1 for a gap of one whole card, and more for something that looks like a card


@dataclass(frozen=True)
class Question:
    spot: Spot
    cards: tuple[Card, ...]  # those that may lie there
    is_open: bool = False  # the spot surely holds a card, so if it is none of these the player must name it


@dataclass(frozen=True)
class Pointer:
    """The player has said that this card lies at about this place."""

    at: Point
    card: Card
    track_id: int = NOT_FOUND  # of the card that was tapped
    read_as: Card | None = None  # that card's name


def lacking(reading: Reading) -> list[Card]:
    """Return the missing cards or, with none, the aces that may lie in a gap and not under a foundation's two."""
    if reading.missing or not any(problem.cause == Cause.COVERED for problem in reading.problems):
        return reading.missing
    aces = (Card.of(1, card.suit) for card in reading.seen if card.rank == 2)
    return [ace for ace in aces if ace not in reading.seen]


def next_question(
    cards: Detections, reading: Reading, denied: Collection[tuple[Spot, Card]], pointer: Pointer | None
) -> Question | None:
    """Return the question that is likeliest to complete the table. `denied` holds what the player said no to."""
    spots = list(_spots(cards, reading))
    if pointer and (question := _first_not_denied(_spots_near(pointer, spots, cards), [pointer.card], denied)):
        return question
    if wanted := lacking(reading):
        likely = sorted((spot for spot in spots if spot.evidence >= LIKELY), key=lambda spot: -spot.evidence)
        return _first_not_denied(likely, wanted, denied) if len(wanted) <= MANY else None
    for problem in reading.problems:
        if problem.cause in (Cause.UNSURE, Cause.HIDDEN_SUIT):
            track_id = reading.seen[problem.cards[0]]
            return Question(next(spot for spot in spots if spot.track_id == track_id), problem.cards, is_open=True)
    return None


def _first_not_denied(spots: list[Spot], wanted: list[Card], denied: Collection[tuple[Spot, Card]]) -> Question | None:
    """Spots that would be named in the same words count as one, so that no question comes twice."""

    def words(spot: Spot) -> tuple[str, Card | Point]:
        return spot.relation, spot.at if spot.landmark is None else spot.landmark

    refused = {(words(spot), card) for spot, card in denied}
    for spot in spots:
        if cards := tuple(card for card in wanted if (words(spot), card) not in refused):
            return Question(spot, cards)
    return None


def _spots_near(pointer: Pointer, spots: list[Spot], cards: Detections) -> list[Spot]:
    """Return the spots that the player may have meant, the likeliest first."""

    def distance(spot: Spot) -> float:
        return float(np.linalg.norm(np.subtract(spot.at, pointer.at)))

    near = [spot for spot in spots if distance(spot) < REACH and (spot.track_id == NOT_FOUND or spot.evidence)]
    if pointer.track_id != NOT_FOUND:
        near.append(Spot(pointer.at, pointer.track_id, "misread", pointer.read_as))
    elif not collide(np.array([pointer.at]), cards.centres[cards.confidence > 1 / 2])[0]:
        near.append(Spot(pointer.at, NOT_FOUND, "alone"))
    # The likely spots come first: one of them may be a card whose place is named in the same words as a narrow gap.
    return sorted(near, key=lambda spot: (spot.evidence < LIKELY, distance(spot)))


def _spots(cards: Detections, reading: Reading) -> Iterator[Spot]:
    """Yield the place of every card that was found, and every place before, between and after them."""
    names = {track_id: card for card, track_id in reading.seen.items()}
    # A corner that peeks from under a named card is no card of its own.
    is_unread = (cards.confidence > 1 / 2) & ~coincide(cards.centres, cards.centres[list(names)])
    unread = [int(i) for i in np.flatnonzero(is_unread) if i not in names]
    doubled = {cards.probabilities[i].argmax() for i in unread if cards.probabilities[i].max() > PLAINLY_READ}
    found = np.array([*names, *unread], int)
    piles = [found[pile].tolist() for pile in piles_of(cards.centres[found], cards.angles[found])]
    for pile in piles:
        for depth, track_id in enumerate(pile):
            evidence = 3 if track_id not in names else 2 if names[track_id] in doubled else 0
            spot = Spot(_point(cards.centres[track_id]), track_id, "ringed", evidence=evidence)
            if depth and pile[depth - 1] in names:
                spot = replace(spot, relation="on", landmark=names[pile[depth - 1]])
            elif not depth and pile[1:] and pile[1] in names:
                spot = replace(spot, relation="behind", landmark=names[pile[1]])
            yield spot
    yield from _gaps(cards, piles, names)


def _gaps(cards: Detections, piles: list[list[int]], names: dict[int, Card]) -> Iterator[Spot]:
    centres, columns = cards.centres, [pile for pile in piles if len(pile) > 1]
    steps = [centres[later, 1] - centres[earlier, 1] for pile in columns for earlier, later in pairwise(pile)]
    usual = max(float(np.median(steps)), USUAL_STEP / 2) if steps else USUAL_STEP
    level = np.median([centres[pile[0], 1] for pile in columns]) if columns else 0.0
    for pile in piles:
        first, last = pile[0], pile[-1]
        if first in names:
            # A column that starts lower than the others may have lost its first card.
            lower = float(centres[first, 1] - level) / usual
            evidence = min(lower, 1.0) if 0 < lower < 3 else 0
            yield Spot(_point(centres[first] - (0, usual)), NOT_FOUND, "behind", names[first], evidence)
        for earlier, later in pairwise(pile):
            if earlier in names:
                way = centres[later] - centres[earlier]
                room = max(0.0, float(way[1]) / usual - 1)
                at = centres[earlier] + way / (1 + max(1, round(room)))
                yield Spot(_point(at), NOT_FOUND, "on", names[earlier], min(room, 1.5))
        if last in names:
            # An exposed card shows an index at its near end too.
            is_covered = not cards.corner_counts[last, 1] and (len(pile) > 1 or abs(centres[last, 1] - level) < usual)
            yield Spot(_point(centres[last] + (0, usual)), NOT_FOUND, "on", names[last], 0.7 if is_covered else 0)


def _point(centre: np.ndarray) -> Point:
    return float(centre[0]), float(centre[1])
