"""A close look at places on the table, which tells whether a hand is on each, or a card, or nothing."""

import numpy as np

from ..models import places
from .observation import FINGERTIP, Mask, Sight
from .plane import Plane
from .reader import networks

# These are cells of the network's answer.
_OUTLINE = np.s_[:, 2:-2, 4:-4]  # They hold an upright card, and about 5 mm around it.
_LIFTED = np.s_[:, 1:-1, 3:-3]  # They hold a card in the air, which looks larger.
_MIDDLE = np.s_[:, 4:-4, 5:-5]  # They are clear of the cards beside that one.


def look_at(image: np.ndarray, plane: Plane, centres: np.ndarray, hands: Mask) -> np.ndarray:
    """Return the (n,) `Sight` at each of these (n, 2) places. The plane is in the image's pixels.

    A cloth's pattern may pass for fingers, so those beside a card count only where the mask has a hand as well.
    """
    logits = networks.segment_places(places.cut(image, np.linalg.inv(plane.matrix), centres))
    is_on, is_beside = (logits[:, places.HAND][cells].max((1, 2)) > 0 for cells in (_OUTLINE, _LIFTED))
    has_a_hand = is_on | (is_beside & hands.touches(centres, FINGERTIP))
    has_a_card = logits[:, places.CARD][_MIDDLE].max((1, 2)) > 0
    return np.select([has_a_hand, has_a_card], [Sight.HAND, Sight.CARD], Sight.BARE)
