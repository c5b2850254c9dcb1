"""What comes from one camera or video. Another camera gets a new feed."""

from collections import deque

from ...vision.observation import Observation
from ..sources.frames import Frame, FrameSource
from ..view.view import Banner
from .camera_guide import CameraGuide

REMEMBERED = 30.0  # seconds of observations, for a snapshot


class Feed:
    def __init__(self, source: FrameSource | None = None) -> None:
        self.source = source  # There is none while a page sends the frames.
        self.frame: Frame | None = None  # the latest
        self.observations: deque[Observation] = deque()
        self.outage: Banner | None = None  # why no frames come
        self.has_ended = False  # no more frames will come
        self.guide: CameraGuide | None = CameraGuide()  # until a card is played, after which the camera should stay

    @property
    def observation(self) -> Observation:
        return self.observations[-1] if self.observations else Observation(0.0)

    @property
    def cards_in_view(self) -> int:
        return int(self.observation.tracks.cards.confidence.round().sum())

    def add(self, observation: Observation) -> None:
        self.observations.append(observation)
        while self.observations[0].time < observation.time - REMEMBERED:
            self.observations.popleft()
