"""Each card exists once: naming all detections together settles covered suits and near misses."""

from dataclasses import dataclass

import lap
import numpy as np

NO_CARD = -1
FORBIDDEN = -1e3  # log odds
STRAY = -7.0  # log odds that what is surely a card is none of this deck's
LEAST_READING = 1e-4  # probability below which a reading counts no further against a name


@dataclass(frozen=True)
class Naming:
    cards: np.ndarray  # for each detection; NO_CARD where it was left out
    log_odds: float


def best_pairs(gains: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns of the assignment that gains most. A pair that gains nothing is left out."""
    costs = np.zeros((max(*gains.shape, 1),) * 2)
    costs[: gains.shape[0], : gains.shape[1]] = -np.maximum(gains, 0)
    columns = lap.lapjv(costs)[1].astype(int)
    rows = np.flatnonzero(costs[np.arange(len(costs)), columns] < 0)
    return rows, columns[rows]


def name_cards(log_odds: np.ndarray, left_out: np.ndarray) -> Naming:
    """Return the best naming, given the log odds of each name for each detection, and of giving it none."""
    gains = log_odds - left_out[:, None]
    rows, columns = best_pairs(gains)
    cards = np.full(len(log_odds), NO_CARD)
    cards[rows] = columns
    return Naming(cards, float(left_out.sum() + gains[rows, columns].sum()))


def margins(log_odds: np.ndarray, left_out: np.ndarray, naming: Naming, enough: float = np.inf) -> np.ndarray:
    """For each detection, return the log odds of the naming against the best one that treats it otherwise.

    A margin that is more than `enough` may be understated.
    """
    choices = np.column_stack([log_odds, left_out])  # so NO_CARD picks the last
    bests = choices.max(1)
    choices[np.arange(len(log_odds)), naming.cards] = FORBIDDEN
    # At best, all the others would then have their first choices.
    result = naming.log_odds - (bests.sum() - bests + choices.max(1))
    for row in np.flatnonzero(result <= enough):
        card = naming.cards[row]
        other_log_odds, other_left_out = log_odds.copy(), left_out.copy()
        if card == NO_CARD:
            other_left_out[row] = FORBIDDEN
        else:
            other_log_odds[row, card] = FORBIDDEN
        result[row] = naming.log_odds - name_cards(other_log_odds, other_left_out).log_odds
    return result
