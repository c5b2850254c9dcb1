"""Guiding the laying out of a given deal."""

from collections import Counter

import numpy as np

from ...engine.cards import Card
from ...engine.position import Position
from ...vision.observation import Tracks
from ..reading.foundations import plain_names
from ..reading.piles import piles_of
from ..reading.problems import Cause, Problem


def guidance(deal: Position, tracks: Tracks) -> Problem:
    """The place of the card that was shown last, a card out of place, or the next card to lay."""
    tracks = tracks[np.argsort(tracks.ids)]
    seen = {card: tracks.cards.centres[i] for card, i in plain_names(tracks.cards).items()}
    cards, newest = list(seen), next(reversed(seen), None)
    piles = [[cards[i] for i in pile] for pile in piles_of(np.reshape([*seen.values()], (-1, 2)), np.zeros(len(cards)))]
    laid: set[Card] = set()
    faults = []
    for pile in piles:
        place = Counter(map(deal.place_of, pile)).most_common(1)[0][0]
        for card, wanted in zip(pile, deal.pile(place), strict=False):
            if card != wanted:
                if len(pile) > 1:
                    at = tuple(seen[card].tolist())
                    faults.append(Problem(Cause.MISDEALT, (wanted, card), at, place, int(deal.place_of(card))))
                break
            laid.add(card)
    if newest is not None and [newest] in piles and newest not in laid:
        place = deal.place_of(newest)
        return Problem(
            Cause.BELONGS, (newest,), tuple(seen[newest].tolist()), place, deal.pile(place).index(newest) + 1
        )
    if faults:
        return faults[0]
    for card in (column[row] for row in range(7) for column in deal.columns if row < len(column)):
        if card not in laid:
            return Problem(Cause.NEXT_CARD, (card,), place=deal.place_of(card), number=len(laid))
    return Problem(Cause.NOT_THE_DEAL)
