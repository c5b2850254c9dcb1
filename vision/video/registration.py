"""Bringing each frame into line with the first, so that sway, drift and knocks are one case and change nothing."""

import cv2
import numpy as np

from .thumbnail import COMPRESSION, Thumbnail, grown, scaling, size_for

LANDMARKS = 60  # enough that an arm and a moved run leave a majority
LANDMARK_QUALITY = 0.03  # share of the best corner's strength; weaker ones are noise
FEWEST_LANDMARKS = 8  # that must agree; three would fit any affine map
# In pixels of the thumbnail.
WINDOW = 11  # around a landmark, and between two of them
AGREEMENT = 0.35  # between a landmark and the fitted motion
LEAST_MOTION = 0.08  # smaller ones show in no pixel, and are left in
FARTHEST = 12.0  # from the first frame; beyond this, too much of the picture is out of the thumbnail's field

RENEWAL = 0.5  # seconds for which landmarks may be lacking, under an arm or in a blur, before new ones are taken
WORN = 0.7  # share of the landmarks; with fewer left, cards have moved away and new ones are taken


class Registration:
    def __init__(self, frame: np.ndarray) -> None:
        width, height = size_for(frame)
        self.at_rest = scaling(frame.shape[1] / width, frame.shape[0] / height)
        self.to_frame = self.at_rest  # (3, 3), from the thumbnail's pixels to the latest frame's
        self.in_view = np.ones((height, width), bool)  # the part of the thumbnail that the latest frame shows
        self.is_lost = False  # the landmarks did not agree on the latest frame
        self.is_far_off = False
        self._corners = np.array([(0, 0, 1), (width, 0, 1), (width, height, 1), (0, height, 1)], float).T
        self._key = np.zeros((height, width), np.uint8)
        self._detail = 0.0  # the key picture's squared contrast, summed
        self._landmarks: np.ndarray = np.zeros((0, 1, 2), np.float32)
        # The contrast and the time when the landmarks last held.
        self._as_held, self._held_at = np.zeros((height, width), np.float32), -np.inf

    def follow(self, frame: np.ndarray, time: float, hand: np.ndarray) -> Thumbnail:
        """Return the frame's thumbnail, in line with all those before. `hand` masks what is no part of the table."""
        thumbnail, self.is_lost = Thumbnail.of(frame, self.to_frame), False
        if thumbnail.is_black:
            return thumbnail
        x, y = self._landmarks[:, 0].astype(int).T
        looks_other = grown(cv2.absdiff(thumbnail.contrast, self._as_held) > COMPRESSION / 2, 1)[y, x]
        # The landmarks of a bare table are too faint to hold the cards that have been dealt on it since.
        detail = cv2.norm(thumbnail.contrast, cv2.NORM_L2SQR, (~grown(hand, WINDOW)).view(np.uint8))
        is_outgrown = detail > 2 * self._detail
        if np.count_nonzero(~looks_other) > WORN * len(looks_other) and not is_outgrown:
            self._held_at = time
            return thumbnail
        texture, landmarks = _texture(thumbnail), self._landmarks[~hand[y, x]]
        # A knock needs coarse levels too, but on those a checked cloth leads the flow astray.
        for levels in (0, 2):
            motion, share = self._motion(texture, landmarks, levels)
            if motion is not None:
                break
        self.is_lost = motion is None
        if motion is not None and self._reach(motion) > LEAST_MOTION:
            self.to_frame = self.to_frame @ motion
            self.is_far_off = self._reach(np.linalg.solve(self.at_rest, self.to_frame)) > FARTHEST
            thumbnail = Thumbnail.of(frame, self.to_frame)
            outline = np.linalg.solve(self.to_frame, self.at_rest) @ self._corners
            shown = cv2.fillConvexPoly(np.zeros_like(self._key), outline[:2].T.round().astype(np.int32), 1)
            self.in_view = ~grown(shown == 0, 2)
        if share > WORN and not is_outgrown:
            self._as_held, self._held_at = thumbnail.contrast, time
        elif time - self._held_at > RENEWAL:
            self._key, self._held_at, self._detail = _texture(thumbnail), time, detail
            bare = (self.in_view & ~grown(hand, WINDOW)).view(np.uint8)
            found = cv2.goodFeaturesToTrack(self._key, LANDMARKS, LANDMARK_QUALITY, WINDOW, mask=bare)
            self._landmarks = self._landmarks[:0] if found is None else found.reshape(-1, 1, 2)
        return thumbnail

    def _motion(self, texture: np.ndarray, landmarks: np.ndarray, levels: int) -> tuple[np.ndarray | None, float]:
        """Return the (3, 3) map from the key picture to this one, if most landmarks agree, and the share that do."""
        if len(landmarks) < FEWEST_LANDMARKS:
            return None, 0
        places, status, _ = cv2.calcOpticalFlowPyrLK(
            self._key, texture, landmarks, landmarks.copy(), winSize=(WINDOW, WINDOW), maxLevel=levels
        )
        found = np.flatnonzero(status)
        if len(found) < FEWEST_LANDMARKS:
            return None, 0
        # Small turns of a camera shift, turn and scale its picture; shear would only fit the noise.
        motion, agreeing = cv2.estimateAffinePartial2D(
            landmarks[found], np.take(places, found, axis=0), ransacReprojThreshold=AGREEMENT
        )
        if motion is None or agreeing.sum() < max(FEWEST_LANDMARKS, len(landmarks) / 2):
            return None, 0
        return np.vstack([motion, (0, 0, 1)]), agreeing.sum() / len(landmarks)

    def _reach(self, motion: np.ndarray) -> float:
        """Return how far it carries the thumbnail's corners, in pixels."""
        return float(abs(motion @ self._corners - self._corners).max())


def _texture(thumbnail: Thumbnail) -> np.ndarray:
    """Return the contrast as uint8, which the optical flow takes."""
    return cv2.addWeighted(thumbnail.contrast, 128, thumbnail.contrast, 0, 128, dtype=cv2.CV_8U)
