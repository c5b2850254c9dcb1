"""What lamp, lens and sensor do to a picture and its background. Quick enough to be drawn anew at each step."""

import cv2
import numpy as np

from .ink import field

COARSE = (32, 32)  # light is worked out at this size, and then stretched


def exposed(rng: np.random.Generator, picture: np.ndarray, background: np.ndarray) -> list[np.ndarray]:
    """Both, as float32 (h, w, 3) in grey levels, under a light that is mostly but not always the same."""
    between, size = rng.uniform, picture.shape[1::-1]
    change = rng.random() ** 3 * (rng.random() < 0.7)
    lamp = field(rng, COARSE, 4, 3)[..., None] * between(0, 0.25) + rng.normal(0, between(0, 0.2), 3)
    lamp += 0.15 - 1.7 * rng.random() ** 2
    if rng.random() < 0.25:
        lamp += np.log(_cast_shadow(rng))
    saturation, gamma, haze = between(0.5, 1.4), rng.normal(0, 0.15), 40 * rng.random() ** 4
    blur, noise = rng.random() ** 2 - 0.3, 14 * rng.random() ** 2
    pair = []
    for image, grain in ((picture, noise), (background, noise * rng.random())):  # a background is a mean of frames
        curve = np.linspace(0, 1, 256, dtype=np.float32) ** np.exp(gamma + rng.normal(0, 0.12) * change).item()
        colourful = saturation + rng.normal(0, 0.1) * change
        seen: np.ndarray = cv2.LUT(cv2.transform(image, np.eye(3) * colourful + (1 - colourful) / 3), curve * 255)
        own = field(rng, COARSE, 4, 3)[..., None] * 0.2 + rng.normal(0, 0.25, 3) + rng.normal(0, 0.4)
        light = np.exp(lamp + own * change)
        if rng.random() < 0.08:
            light *= _cast_shadow(rng)
        seen *= cv2.resize(light.astype(np.float32), size)
        if rng.random() < 0.08:  # glare
            seen += np.clip(field(rng, size, 4, 3) - 0.7, 0, 1)[..., None] * between(0, 100)
        softer = min(blur + rng.random() ** 4, 1)  # below 0, it sharpens
        seen = cv2.addWeighted(seen, 1 - softer, cv2.blur(seen, (3, 3)), softer, haze)
        seen += (rng.random(seen.shape, np.float32) - 0.5) * (1 + 2 * grain)
        pair.append(np.clip(seen, 0, 255, out=seen))
    return pair


def _cast_shadow(rng: np.random.Generator) -> np.ndarray:
    """The share of the light that it leaves: (32, 32, 3)."""
    edge = np.clip(field(rng, COARSE, 4, 3) * rng.uniform(2, 20), 0, 1)
    return 1 - edge[..., None] * np.minimum(rng.uniform(0, 0.55) + rng.normal(0, 0.06, 3), 0.7)
