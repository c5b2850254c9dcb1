"""How soon a filming page should send its next frame, and how finely it should compress it.

Browsers disagree on what a JPEG quality means, and a noisy cloth costs twice the bytes of a plain one. So the aim is a
size in bytes, and the quality is steered towards it from the size of the last frame.
"""

import math
from dataclasses import dataclass

from ...vision.observation import Need, Observation

# Bytes a second.
MOVING_RATE = 2_000_000
STILL_RATE = 300_000
# Bytes a frame.
USUAL_SIZE = 150_000
SECOND_LOOK_SIZE = 300_000  # for a table at rest that the referee is unsure of
COARSEST, FINEST = 0.45, 0.85  # qualities, as a browser takes them
STEERING = 0.35  # the change of quality that multiplies a frame's size by e, or a little less
# Seconds between frames.
FULL_PACE = 1 / 15  # the referee looks no more often
BRISK_PACE = 1 / 10  # the slowest while anything moves; a quick move or a wave would slip between slower frames
STILL_PACE = 1.0  # the slowest at all
# Seconds after the last motion.
SETTLING = 0.4  # for which the full pace is kept
PUZZLING = 6.0  # for which it is kept if the referee still wants another look


@dataclass(frozen=True)
class Pace:
    quality: float
    soonest: float  # seconds after the last frame, if the page itself sees the picture change
    latest: float  # seconds after the last frame, if it does not

    def as_headers(self) -> dict[str, str]:
        return {f"Next-{name.title()}": f"{value:.3f}" for name, value in vars(self).items()}


class Pacer:
    """Follows one camera."""

    def __init__(self) -> None:
        self._moved_at: float | None = None

    def after(self, observation: Observation, need: Need, quality: float, size: int) -> Pace:
        """Return the pace to follow a frame of `size` bytes, which was compressed at `quality`."""
        if observation.moving or self._moved_at is None:
            self._moved_at = observation.time
        at_rest = observation.time - self._moved_at
        is_unsure = bool(need)
        aim = SECOND_LOOK_SIZE if is_unsure and at_rest > SETTLING else USUAL_SIZE
        quality = _between(COARSEST, quality + STEERING * math.log(aim / size), FINEST)
        if at_rest <= (PUZZLING if is_unsure or observation.unread else SETTLING):
            wait = _between(FULL_PACE, size / MOVING_RATE, BRISK_PACE)
            return Pace(quality, wait, wait)
        return Pace(quality, BRISK_PACE, _between(BRISK_PACE, size / STILL_RATE, STILL_PACE))


def _between(least: float, value: float, most: float) -> float:
    return min(max(least, value), most)
