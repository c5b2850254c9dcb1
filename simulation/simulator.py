"""Scripted games as noisy observations with no pixels, for testing the referee quickly."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.referee.referee import Referee
from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import Observation
from freecell_cam.vision.plane import CARD_HEIGHT

from .acting import Moment
from .marking import Marks, mark
from .playthrough import play_through
from .script import Script
from .tables import Table

RATE = 8  # observations a second
DROPPED, MISREAD = 0.03, 0.01  # of the cards, in each observation
MISREAD_AS, TRUTH_LEFT = 0.9, 0.05  # the probabilities that a misreading gives the wrong and the right card
JITTER = 0.015  # card widths
_EVERYWHERE = np.mgrid[-7:7:0.5, -4:9:0.5].reshape(2, -1).T


@dataclass(frozen=True)
class Noise:
    dropped: float = DROPPED
    misread: float = MISREAD
    stubborn: bool = True  # one card stays misread until it moves


def new_script(seed: int) -> Script:
    rng = np.random.default_rng([9, seed])
    return Script(rng, Table(rng, CARD_HEIGHT, 0.3, sloppy=rng.uniform(0, 1)), RATE)


def simulate(seed: int) -> tuple[Script, Marks, Referee]:
    script, referee = new_script(seed), Referee()
    play_through(script)
    events = [event.fields() for seen in observations(script, Noise()) for event in referee.update(seen)]
    return script, mark(script.truth, events), referee


def observations(script: Script, noise: Noise) -> Iterator[Observation]:
    rng = script.rng
    # Each card resembles its twin of the same colour a little, and its neighbours in rank less.
    usual = np.eye(52) + 2e-3 * np.eye(52)[np.arange(52) ^ 3] + 2e-4 * (np.eye(52, k=4) + np.eye(52, k=-4)) + 1e-6
    usual /= usual.sum(1, keepdims=True)
    stubborn, stubborn_place = int(rng.integers(52)) if noise.stubborn else -1, None
    knocks = np.cumsum(rng.normal(0, 0.25, (script.actor.now.bumps + 1, 2)), axis=0)
    resting: tuple[Placed, ...] | None = None
    half_width = 0.0
    for number, moment in enumerate(script.actor.moments):
        if moment.resting is not resting:
            resting = moment.resting
            shown = _uncovered(resting)
        if not moment.hand:
            half_width = rng.uniform(0.6, 1.8)  # up to three columns
        rows = np.array([(p.card, p.x, p.y) for p in (*shown, *moment.carried) if p.card is not None]).reshape(-1, 3)
        cards, centres = rows[:, 0].astype(int), rows[:, 1:]
        busy, hidden = _under_hand(moment, centres, half_width)
        probabilities, wrong = usual[cards], rng.random(len(cards)) < noise.misread
        for i in np.flatnonzero(cards == stubborn):
            stubborn_place = stubborn_place or tuple(centres[i])
            wrong[i] |= math.dist(stubborn_place, centres[i]) < 0.2  # a nudge is no move
        for i in np.flatnonzero(wrong):
            other = (
                cards[i] ^ 3
                if cards[i] == stubborn or rng.random() < 0.5
                else (cards[i] + 4 * rng.integers(1, 13)) % 52
            )
            probabilities[i] = (1 - MISREAD_AS - TRUTH_LEFT) / 50
            probabilities[i, [other, cards[i]]] = MISREAD_AS, TRUTH_LEFT
        kept = ~hidden & (rng.random(len(cards)) >= noise.dropped + 0.6 * moment.blur)
        centres = centres[kept] + knocks[moment.bumps] + rng.normal(0, JITTER, (kept.sum(), 2))
        last_in_pile = ~(
            (abs(centres[:, :1] - centres[:, 0]) < 0.5) & (abs(centres[:, 1] - centres[:, 1:] - 0.5) < 0.45)
        ).any(1)
        ends = np.column_stack([np.ones(len(centres), int), last_in_pile])
        detections = Detections(centres, probabilities[kept], np.full(len(centres), 0.999), ends, centres - (0.4, 0.58))
        yield Observation(number / RATE, detections, busy + knocks[moment.bumps])


def _uncovered(cards: tuple[Placed, ...]) -> list[Placed]:
    """Those whose index no later card hides."""
    x, y = np.array([(placed.x, placed.y) for placed in cards]).reshape(-1, 2).T
    covered = np.triu((abs(x[:, None] - x) < 0.4) & (abs(y[:, None] - y) < 0.2), 1).any(1)
    return [placed for placed, hidden in zip(cards, covered, strict=True) if not hidden]


def _under_hand(moment: Moment, centres: np.ndarray, half_width: float) -> tuple[np.ndarray, np.ndarray]:
    """The busy points, and which cards are hidden."""
    if moment.dark:
        return _EVERYWHERE, np.ones(len(centres), bool)
    busy = [np.array([(placed.x, placed.y) for placed in moment.carried]).reshape(-1, 2)]
    hidden = np.zeros(len(centres), bool)
    for tips, half in ((moment.hand, half_width), (moment.idle_hand, 0.7)):
        if tips:
            x, y = tips
            busy.append(np.mgrid[x - half : x + half : 5j, y:11:0.7].reshape(2, -1).T)
            hidden |= (abs(centres[:, 0] - x) < half) & (centres[:, 1] - 0.58 > y)
    return np.vstack(busy), hidden
