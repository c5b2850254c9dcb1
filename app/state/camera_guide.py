"""Talking the camera into place before a game, since a phone on a shelf shows its screen only to the ceiling."""

from ...referee.reporting.framing import CameraAdvice, framing
from ...vision.observation import Observation

STILL_CAMERA = 1.2  # seconds for which one step must be right before it is said


class CameraGuide:
    def __init__(self) -> None:
        self.framing: CameraAdvice | None = None
        self._since = 0.0
        self.camera_moves = 0  # after each, the same step may be said again
        self.corrections = 0  # after each, "good" may be said again
        self._is_shaking = self.is_correcting = False

    def watch(self, observation: Observation) -> None:
        """Note whether the camera is being moved. Call it for every observation before a game's first move."""
        if observation.is_shaking and not self._is_shaking:
            self.camera_moves += 1
        self._is_shaking = observation.is_shaking

    def judge(self, observation: Observation) -> None:
        if (found := framing(observation)) != self.framing:
            self.framing, self._since = found, observation.time
        elif found and observation.time - self._since >= STILL_CAMERA:
            if self.is_correcting and found.is_good:
                self.corrections += 1
            self.is_correcting = not found.is_good

    @property
    def is_satisfied(self) -> bool:
        return not self.framing or self.framing.is_good
