"""Talking the camera into place before a game, since a phone on a shelf shows its screen only to the ceiling."""

from ...referee.reporting.framing import CameraAdvice, CameraMove, framing
from ...vision.observation import Observation
from .speech import Remark

STILL_CAMERA = 1.2  # seconds for which one step must be right before it is said


class CameraGuide:
    def __init__(self) -> None:
        self._framing: CameraAdvice | None = None
        self._since = 0.0
        self._camera_moves = 0  # after each, the same step may be said again
        self._corrections = 0  # after each, "good" may be said again
        self._is_shaking = self._is_correcting = False

    def watch(self, observation: Observation) -> None:
        """Note whether the camera is being moved. Call it for every observation before a game's first move."""
        if observation.is_shaking and not self._is_shaking:
            self._camera_moves += 1
        self._is_shaking = observation.is_shaking

    def judge(self, observation: Observation) -> None:
        if (found := framing(observation)) != self._framing:
            self._framing, self._since = found, observation.time
        elif found and observation.time - self._since >= STILL_CAMERA:
            if self._is_correcting and found.is_good:
                self._corrections += 1
            self._is_correcting = not found.is_good

    def remark(self, is_table_read: bool, is_laying_out: bool) -> Remark | None:
        """Return the next step, or say that the camera is well placed.

        A camera that never needed a step goes unmentioned once the table is read. So it does while cards are being
        named, when a bare "good" would be taken for approval of the cards.
        """
        found = self._framing
        if found and not found.is_good:
            return Remark((found, self._camera_moves), found.text, patience=STILL_CAMERA, shown=True)
        if found and not self._is_correcting and (self._corrections or not (is_table_read or is_laying_out)):
            is_vague = is_laying_out and found.step == CameraMove.GOOD_SO_FAR
            text = "The camera is well placed now." if is_vague else found.text
            return Remark(("well framed", self._corrections), text, patience=STILL_CAMERA, shown=True)
        return None

    @property
    def is_satisfied(self) -> bool:
        return not self._framing or self._framing.is_good
