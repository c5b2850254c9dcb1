"""A close look at places on the table, which tells whether a hand is on each, or a card, or nothing."""

import numpy as np

from ..models import places
from .observation import Sight
from .plane import Plane
from .reader import networks

# These are cells of the network's answer.
_OUTLINE = np.s_[:, 1:-1, 3:-3]  # They hold an upright card, and 1 cm around it, since a lifted one looks larger.
_MIDDLE = np.s_[:, 4:-4, 5:-5]  # They are clear of the cards beside that one.


def look_at(image: np.ndarray, plane: Plane, centres: np.ndarray) -> np.ndarray:
    """Return the (n,) `Sight` at each of these (n, 2) places. The plane is in the image's pixels."""
    logits = networks.segment_places(places.cut(image, np.linalg.inv(plane.matrix), centres))
    has_a_hand = logits[:, places.HAND][_OUTLINE].max((1, 2)) > 0
    has_a_card = logits[:, places.CARD][_MIDDLE].max((1, 2)) > 0
    return np.select([has_a_hand, has_a_card], [Sight.HAND, Sight.CARD], Sight.BARE)
