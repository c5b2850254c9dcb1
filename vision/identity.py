"""Each card exists once: naming all sightings together settles covered suits and near misses."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

NO_CARD = -1
FORBIDDEN = -1e6


@dataclass(frozen=True)
class Naming:
    cards: np.ndarray  # for each sighting; NO_CARD where it was left out
    worth: float


def name_cards(worth: np.ndarray, left_out: np.ndarray) -> Naming:
    """The best naming, given the log odds of each name for each sighting, and of giving it none."""
    rows, columns = linear_sum_assignment(table := _with_exits(worth, left_out), maximize=True)
    return Naming(np.where(columns < worth.shape[1], columns, NO_CARD), float(table[rows, columns].sum()))


def margins(worth: np.ndarray, left_out: np.ndarray, naming: Naming) -> np.ndarray:
    """For each sighting, the log odds of the naming against the best one that treats it otherwise."""
    table, result = _with_exits(worth, left_out), np.zeros(len(worth))
    for row, card in enumerate(naming.cards):
        column = worth.shape[1] + row if card == NO_CARD else card
        kept, table[row, column] = table[row, column], FORBIDDEN
        result[row] = naming.worth - table[linear_sum_assignment(table, maximize=True)].sum()
        table[row, column] = kept
    return result


def _with_exits(worth: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    return np.hstack([worth, np.where(np.eye(len(worth), dtype=bool), left_out, FORBIDDEN)])
