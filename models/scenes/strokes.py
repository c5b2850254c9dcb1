"""Rank glyphs drawn with an even pen, the way card makers letter them.

Few text fonts have a card's boxy bowls, flat-topped 3 or looped Q, so these are drawn from skeletons.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from .artwork import trim

# Each variant is strokes split by "|", on a 10 x 10 grid. A stroke that starts with "~" has its corners
# rounded, and one that starts with "_" is a serif.
BOWL = "~5,0 0,0 0,10 10,10 10,0 5,0"
SMALL_BOWL = "~5,0 1,0 1,9.3 9,9.3 9,0 5,0"
SKELETONS = {
    "A": ["1,10 5,0 9,10|2.3,7 7.7,7|_-0.5,10 2.8,10|_7.2,10 10.5,10"],
    "2": [
        "~0.3,3 0.3,0 10,0 10,4.3 0,6.7 0,10|0,10 10,10|_10,10 10,8",
        "~0.3,2.7 0.5,0 10,0 10,4.3 0,10|0,10 10,10|_10,10 10,8.2",
    ],
    "3": [
        "0.5,0 9.5,0 4,4|~4,4 10,3.8 10,10 0,10 0,7.7|_0.5,0 0.5,1.8",
        "~0.4,2.2 0.4,0 9.5,0 9.5,4.6 4,4.6|~4,4.6 10,4.6 10,10 0,10 0,7.6",
    ],
    "4": ["7.5,10 7.5,0 0,7 10,7|_5.2,10 9.8,10"],
    "5": ["9.3,0 1,0 0.6,4.7|~0.6,4.7 3,3.5 10,3.5 10,10 0,10 0,7.8"],
    "6": [
        "~9.3,1.7 9,0 0,0 0,10 10,10 10,4 0,4 0,6.5",
        "~7.5,0 0,1 0,10 10,10 10,4 0,4 0,6.5",
        "7,0 0.8,5.8|~5,4 0,4 0,10 10,10 10,4 5,4",
    ],
    "7": [
        "0,0 10,0 3.7,10|_0,0 0,2",
        "0,0 10,0|~10,0 4.5,5 4,10|_0,0 0,2",
        "0,0 10,0 4,10|_0,0 0,2|_2,10 6,10",
        "0,0 10,0|~10,0 5,4.5 3.5,10|_0,0 0,2.5",
    ],
    "8": ["~5,0 0.7,0 0.7,4.5 9.3,4.5 9.3,0 5,0|~5,4.5 0,4.5 0,10 10,10 10,4.5 5,4.5"],
    "9": [
        "~0.7,8.3 1,10 10,10 10,0 0,0 0,6 10,6 10,3.5",
        "~2.5,10 10,9 10,0 0,0 0,6 10,6 10,3.5",
        "3,10 9.2,4.2|~5,6 10,6 10,0 0,0 0,6 5,6",
        "~4.5,10 10,4 10,0 0,0 0,5 9,5",
        "9.5,10 9.8,2.5|~5,5.5 10,5.5 10,0 0,0 0,5.5 5,5.5",
    ],
    "10": ["-1,0 -1,10|~7,0 3,0 3,10 11,10 11,0 7,0", "-2.5,1.3 -0.7,0 -0.7,10|~7,0 3,0 3,10 11,10 11,0 7,0"],
    "J": ["~7.5,0 7.5,10 0,10 0,6.8|_4.5,0 10,0", "~7.5,0 7.5,10 0,10 0,7.8|_2,0 10,0"],
    "Q": [
        f"{SMALL_BOWL}|~-0.5,7 4.5,6 7,10.3 10.7,10",
        f"{SMALL_BOWL}|~1,7.5 5.5,5.8 6.5,10.8 10,10.2",
        f"{SMALL_BOWL}|5,6.7 10,10.3",
        f"{BOWL}|~-1,7.3 4,6.5 8,8.7 11.5,8.3",
        f"{SMALL_BOWL}|-1,6.6 11,6.6",
        f"{SMALL_BOWL}|~-1,6.8 3,5.4 7,7.6 11,6.6",
        f"{SMALL_BOWL}|~-1,6.2 4,5.6 8,8.6 11,8.6 11,7",
        f"{SMALL_BOWL}|~4.5,8 6,10.8 10,10.5",
    ],
    "K": ["1.5,0 1.5,10|8.5,0 1.5,6.3|4.2,4 8.8,10|_-0.3,0 3.5,0|_-0.3,10 3.5,10|_6.3,0 10.3,0|_6.5,10 10.5,10"],
    "1": ["5,0 5,10|2,2 5,0|_2,10 8,10", "5,0 5,10|_2.5,0 5,0|_2,10 8,10"],
    "B": ["1.5,0 1.5,10|~1.5,0 9,0 9,4.7 1.5,4.7|~1.5,4.7 10,4.7 10,10 1.5,10|_-0.5,0 2,0|_-0.5,10 2,10"],
    "D": ["1.5,0 1.5,10|~1.5,0 10,0 10,10 1.5,10|_-0.5,0 2,0|_-0.5,10 2,10"],
    "E": ["9.5,0 1.5,0 1.5,10 10,10|1.5,4.8 7,4.8|_-0.5,0 2,0|_-0.5,10 2,10|_9.5,0 9.5,2|_10,10 10,8"],
    "H": ["1.3,0 1.3,10|8.7,0 8.7,10|1.3,4.8 8.7,4.8|_-0.5,0 3,0|_-0.5,10 3,10|_7,0 10.5,0|_7,10 10.5,10"],
    "R": ["1.5,0 1.5,10|~1.5,0 9.3,0 9.3,5.2 1.5,5.2|5,5.2 9.3,10|_-0.5,0 2,0|_-0.5,10 3.5,10|_8,10 10.7,10"],
    "T": ["0,0 10,0|5,0 5,10|_0,0 0,2.3|_10,0 10,2.3|_2.7,10 7.3,10"],
    "V": ["1,0 5,10 9,0|_-0.5,0 2.8,0|_7.2,0 10.5,0"],
    "W": ["-1,0 2,10 5,1 8,10 11,0|_-2.3,0 0.6,0|_9.4,0 12.3,0"],
    "Д": [
        "0,10.5 0,8.5 10,8.5 10,10.5|~1.3,8.5 3.3,6 3.3,0|3.3,0 8.3,0 8.3,8.5|_1.8,0 10,0",
        "0,10.5 0,8.5 10,8.5 10,10.5|1.3,8.5 5,0 8.7,8.5",
    ],
}


def lettering(rng: np.random.Generator, texts: Sequence[str]) -> dict[str, np.ndarray]:
    """Return a mask in one maker's style for each of these texts that has a skeleton."""
    width, pen, roundness = rng.uniform(4.2, 7), rng.uniform(5, 15), rng.uniform(0.6, 1.25)
    serifs = rng.random() < 0.75
    return {
        text: _drawn(str(rng.choice(SKELETONS[text])), width, pen, roundness, serifs)
        for text in texts
        if text in SKELETONS
    }


def scribble(rng: np.random.Generator) -> np.ndarray:
    """Return a letter of no alphabet."""
    grid = [f"{x},{y}" for x in (0, 5, 10) for y in (0, 3, 7, 10)]
    strokes = [f"{rng.choice([0, 5, 10])},0 {rng.choice([0, 5, 10])},10", f"0,{rng.integers(11)} 10,{rng.integers(11)}"]
    for _ in range(rng.integers(1, 3)):
        strokes.append(str(rng.choice(["", "~"])) + " ".join(rng.permutation(grid)[: rng.integers(3, 5)]))
    return _drawn("|".join(strokes), 6, rng.uniform(6, 12), 1, serifs=False)


def _drawn(skeleton: str, width: float, pen: float, roundness: float, serifs: bool) -> np.ndarray:
    mask = np.zeros((130, 130), np.uint8)
    for stroke in skeleton.split("|"):
        if stroke[0] == "_" and not serifs:
            continue
        points = np.array([pair.split(",") for pair in stroke.lstrip("~_").split()], float) * (width, 8) + (30, 20)
        if stroke[0] == "~":
            points = _rounded(points, roundness * width * 5)
        thickness = round(pen * (0.8 if stroke[0] == "_" else 1))
        cv2.polylines(mask, [np.round(points * 8).astype(np.int32)], False, 255, thickness, cv2.LINE_AA, 3)
    return trim(mask)


def barred(rng: np.random.Generator, bowl: np.ndarray | None) -> np.ndarray:
    """Return a Q whose tail is a bar right across it, which is easily taken for an 8.

    It is drawn over `bowl`, if given.
    """
    between = rng.uniform
    mask, half, pen = np.zeros((130, 130), np.uint8), round(between(17, 28)), round(between(5, 11))
    if bowl is None:
        cv2.ellipse(mask, (65, 60), (half, 42), 0, 0, 360, 255, pen, cv2.LINE_AA)
    else:
        mask[15:105, 62 - half : 68 + half] = cv2.resize(bowl, (2 * half + 6, 90), interpolation=cv2.INTER_AREA)
    reach, level, hook, wave = half + between(4, 16), between(64, 86), between(0, 13), between(-2, 8)
    ends = rng.choice([-1, 1, 1], 2) * hook
    bar = [(-reach, ends[0]), (-reach * 0.8, -wave), (reach * 0.8, wave), (reach, ends[1])]
    points = _rounded(np.array(bar) + (65, level), 25)
    cv2.polylines(mask, [np.round(points * 8).astype(np.int32)], False, 255, pen, cv2.LINE_AA, 3)
    return trim(mask)


def _rounded(points: np.ndarray, radius: float) -> np.ndarray:
    """Replace each corner by a quadratic curve."""
    path, t = [points[:1]], np.linspace(0, 1, 8)[:, None]
    for i in range(1, len(points) - 1):
        ends = []
        for j in (i - 1, i + 1):
            side = points[j] - points[i]
            share = 1.0 if j in (0, len(points) - 1) else 0.5
            ends.append(points[i] + side * min(share, radius / np.hypot(*side)))
        path.append((1 - t) ** 2 * ends[0] + 2 * t * (1 - t) * points[i] + t**2 * ends[1])
    return np.vstack([*path, points[-1:]])
