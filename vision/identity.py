"""Each card exists once: naming all sightings together settles covered suits and near misses."""

from dataclasses import dataclass

import lap
import numpy as np

NO_CARD = -1
FORBIDDEN = -1e3


@dataclass(frozen=True)
class Naming:
    cards: np.ndarray  # for each sighting; NO_CARD where it was left out
    worth: float


def cheapest_pairs(costs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of the cheapest assignment."""
    if not costs.size:
        return np.zeros(0, int), np.zeros(0, int)
    _, columns, _ = lap.lapjv(costs.astype(float), extend_cost=True)
    return np.flatnonzero(columns >= 0), columns[columns >= 0].astype(int)


def name_cards(worth: np.ndarray, left_out: np.ndarray) -> Naming:
    """The best naming, given the log odds of each name for each sighting, and of giving it none."""
    rows, columns = cheapest_pairs(-(table := _with_exits(worth, left_out)))
    return Naming(np.where(columns < worth.shape[1], columns, NO_CARD), float(table[rows, columns].sum()))


def margins(worth: np.ndarray, left_out: np.ndarray, naming: Naming) -> np.ndarray:
    """For each sighting, the log odds of the naming against the best one that treats it otherwise."""
    table, result = _with_exits(worth, left_out), np.zeros(len(worth))
    for row, card in enumerate(naming.cards):
        column = worth.shape[1] + row if card == NO_CARD else card
        kept, table[row, column] = table[row, column], FORBIDDEN
        result[row] = naming.worth - table[cheapest_pairs(-table)].sum()
        table[row, column] = kept
    return result


def _with_exits(worth: np.ndarray, left_out: np.ndarray) -> np.ndarray:
    return np.hstack([worth, np.where(np.eye(len(worth), dtype=bool), left_out, FORBIDDEN)])
