"""Observations with the film's truth in place of what a network found, which shows whose fault a failure is."""

from dataclasses import replace

import numpy as np

from freecell_cam.vision.detections import Detections
from freecell_cam.vision.observation import Mask, Observation, Sight, Tracks
from freecell_cam.vision.plane import CARD_HEIGHT, TO_CENTRE, Plane
from freecell_cam.vision.video.thumbnail import scaling
from simulation.filming.films import CardState, FrameTruth


def with_true_cards(observation: Observation, truth: FrameTruth) -> Observation:
    """Return the observation with a flawless track of each card that lies with a rank in view."""
    if not observation.plane:
        return observation
    corners = observation.plane.from_pixels(truth.corners)
    cards = np.flatnonzero(~truth.is_carried & np.isin(truth.states, (CardState.LYING, CardState.HELD)))
    centres, sides = corners[cards].mean(1), corners[cards, 1] - corners[cards, 0]
    across, along = (centres - centres[:, None]).transpose(2, 0, 1)
    is_whole = ~((abs(across) < 1 / 2) & (along > 0) & (along < CARD_HEIGHT)).any(1) & (truth.hidden[cards] == 0)
    ends = np.column_stack([np.ones(len(cards), int), is_whole])
    angles = -np.angle((sides @ (1, 1j)) ** 2) / 2
    found = Detections(centres, np.eye(52)[cards], np.ones(len(cards)), ends, centres - TO_CENTRE, angles)
    return replace(observation, tracks=Tracks(cards, found))


def with_true_hands(observation: Observation, truth: FrameTruth) -> Observation:
    """Return the observation with the true mask of the hands, and with close looks that agree with it."""
    if not (observation.plane and observation.conditions.size):
        return observation
    grid = Plane(observation.plane.matrix @ scaling(*np.divide(observation.conditions.size, truth.hands.shape[::-1])))
    hands, looks = Mask(truth.hands, grid), observation.looks
    sights = np.where(
        hands.touches(looks.places), Sight.HAND, np.where(looks.sights == Sight.BARE, Sight.BARE, Sight.CARD)
    )
    cells = np.indices(observation.hand.cells.shape)[::-1].transpose(1, 2, 0)
    hand = replace(observation.hand, cells=hands.covers(observation.hand.grid.from_pixels(cells)))
    return replace(observation, hand=hand, looks=replace(looks, sights=sights))


REPLACEMENTS = {"cards": with_true_cards, "hands": with_true_hands}
