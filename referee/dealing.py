"""Guiding the laying out of a given deal."""

import numpy as np

from ..engine.cards import Card
from ..engine.position import Position
from .layout import chains
from .problems import Problem
from .table import Reading


def dealing_faults(deal: Position, seen: dict[Card, np.ndarray], reading: Reading) -> list[Problem]:
    """The first card out of place in each column and then the next card to lay; nothing once all is right."""
    if reading.position and reading.position.columns == deal.columns:
        return []
    cards = list(seen)
    centres = np.array(list(seen.values())).reshape(-1, 2) * (-1 if reading.turned else 1)
    laid = [[cards[i] for i in chain] for chain in chains(centres, np.arange(len(cards)))]
    faults = []
    for number, (column, wanted) in enumerate(zip(laid, deal.columns, strict=False), 1):
        for depth, card in enumerate(column):
            if (card,) != wanted[depth : depth + 1]:
                instead = f"the {wanted[depth].name} goes here" if depth < len(wanted) else "this column is full"
                text = f"Column {number}: {instead}. The {card.name} belongs in column {deal.place_of(card)}."
                faults.append(Problem(text, (seen[card][0], seen[card][1] + (0.5 if reading.turned else -0.5))))
                break
    in_turn = [column[row] for row in range(7) for column in deal.columns if row < len(column)]
    for card in [card for card in in_turn if card not in seen][:1]:
        faults.append(Problem(f"{len(seen)} of 52 cards. Next, the {card.name} in column {deal.place_of(card)}."))
    return faults or reading.problems or [Problem("That is not the deal yet. Compare it with the diagram.")]
