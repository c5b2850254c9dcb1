"""Hands and arms: a jointed skeleton, fleshed out as a height map, then coloured and lit.

Lengths are in card widths. x runs to the player's right, y towards the player and z up from the table.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from .camera import rotation, shift
from .ink import any_colour, field

LEFT, TOP, RIGHT, BOTTOM = -2.8, -3.6, 2.8, 11.0  # of a sprite, from the wrist
# From the palest to the darkest, as blue, green, red.
SKINS = np.array([(205, 215, 245), (160, 180, 232), (125, 160, 215), (90, 128, 185), (55, 85, 135), (34, 46, 72)])
# Each finger's knuckle (x, y), length and radius, from the index finger to the little one.
FINGERS = (
    (-0.45, -1.45, 1.4, 0.16),
    (-0.13, -1.52, 1.55, 0.16),
    (0.18, -1.45, 1.43, 0.15),
    (0.47, -1.3, 1.12, 0.135),
)
PHALANGES = (0.47, 0.3, 0.23)  # shares of a finger's length

Limb = np.ndarray  # (joints, 4): x, y, z and radius


@dataclass(frozen=True)
class Hand:
    sprite: np.ndarray  # (h, w, 4) BGRA uint8; the arm runs out through the last row
    to_table: np.ndarray  # (3, 3) from the sprite's pixels to card widths, with the foremost fingertip at the origin
    has_fingers: bool = True  # a mitten has none

    def seen(self, view: np.ndarray, size: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
        """Return colour (h, w, 3) and cover (h, w), both uint8, through `view`, which maps card widths to pixels."""
        # Repeating the last row makes the arm as long as the picture needs.
        layer = cv2.warpPerspective(self.sprite, view @ self.to_table, size, borderMode=cv2.BORDER_REPLICATE)
        return cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), cv2.extractChannel(layer, 3)


def random_hand(rng: np.random.Generator, resolution: float, odd: bool = False, curl: float | None = None) -> Hand:
    """`resolution` is in pixels per card width, and `curl` runs from 0, a flat hand, to 1, a fist.

    Equal generators give the same person whatever the curl. `odd` adds gloves, mittens, flat light and hands
    seen edge on, so that a network learns that an arm need not look like one.
    """
    between = rng.uniform
    any_curl = between(0, 1) ** 1.3
    digits, palm = _skeleton(rng, any_curl if curl is None else curl, rng.normal(0, 0.65 if odd else 0.2))
    girth, elbow = between(0.85, 1.2), rng.normal(0, 0.5)
    arm = np.array(
        [[0, 0, 0, 0.43], [0, 0.5, 0, 0.44], [0, 3, 0.1, 0.66], [elbow, 7, 0.3, 0.75], [elbow, 13, 0.4, 0.8]]
    )
    arm[:, 3] *= girth
    limbs = [*digits, *palm]
    if odd and rng.random() < 0.15:
        limbs = [np.array([[0, 0, 0, arm[0, 3]], [0, -between(0.6, 2.2), 0, between(0.4, 0.85)]])]
        digits = []
    x = np.arange(LEFT, RIGHT, 1 / resolution, dtype=np.float32)[None]
    y = np.arange(TOP, BOTTOM, 1 / resolution, dtype=np.float32)[:, None]
    height, inside = _flesh([*limbs, arm], x, y, resolution)
    colour = _skin(rng, digits, y, height.shape[::-1], resolution, odd)
    if rng.random() < 0.65:
        cuff = between(-0.4, 1.2) if rng.random() < 0.6 else between(1.2, 6)
        _dress(rng, arm, y + x * rng.normal(0, 0.2) > cuff, (x, y), (height, inside, colour), resolution)
    lit = colour * _light(rng, height, resolution, flat=odd and rng.random() < 0.2)
    cover = np.clip(inside * resolution + 0.5, 0, 1) * 255
    cover[0] = cover[:, 0] = cover[:, -1] = 0
    tip = min((limb[-1] for limb in digits or limbs), key=lambda joint: joint[1])
    mirror = np.diag([rng.choice([1, 1, -1]), 1, 1])
    to_table = mirror @ shift(LEFT - tip[0], TOP - tip[1], 1 / resolution)
    return Hand(np.clip(np.dstack([lit, cover]), 0, 255).astype(np.uint8), to_table, bool(digits))


def _skeleton(rng: np.random.Generator, curl: float, roll: float) -> tuple[list[Limb], list[Limb]]:
    """Return the thumb and fingers, and the bones of the palm, with the wrist at the origin."""
    between = rng.uniform
    spread, plump, pointing = between(0, 1) ** 2 * 0.3, between(0.85, 1.2), rng.random() < 0.25
    thumb = [np.array([-0.25, -0.25, -0.05, 0.32])]
    heading = -between(0.45, 1.0)
    for length, radius in ((0.7, 0.23), (0.52, 0.18), (0.42, 0.15)):
        step = np.array([np.sin(heading), -np.cos(heading), -0.3]) * length
        thumb.append(np.append(thumb[-1][:3] + step, radius * plump))
        heading += between(0, 0.35) + 0.3 * curl
    digits, palm = [np.array(thumb)], []
    for number, (x, y, length, radius) in enumerate(FINGERS):
        tucked = between(0.2, 0.8) * (pointing and number > 0)
        bend = np.clip(curl + rng.normal(0, 0.08) + 0.04 * number + tucked, 0, 1.1)
        heading, pitch = (number - 1.3) * spread + rng.normal(0, 0.04), 0.0
        joints = [np.array([x, y, 0.1 - 0.2 * abs(x), radius * plump * 1.12])]
        for share, flex, taper in zip(PHALANGES, (0.8, 1.1, 0.6), (1, 0.9, 0.8), strict=True):
            pitch += flex * bend
            step = np.array([np.sin(heading) * np.cos(pitch), -np.cos(heading) * np.cos(pitch), -np.sin(pitch)])
            joints.append(np.append(joints[-1][:3] + step * length * share, radius * plump * taper))
        digits.append(np.array(joints))
        palm.append(np.array([[x * 0.4, -0.15, 0.05, 0.33], [x * 0.8, y / 2, 0.08 - 0.2 * abs(x), 0.28], joints[0]]))
    palm.append(np.array([thumb[1], [-0.4, -1.1, -0.05, 0.2]]))  # the web of the thumb
    about_the_arm = np.array([[np.cos(roll), 0, np.sin(roll)], [0, 1, 0], [-np.sin(roll), 0, np.cos(roll)]])
    turn = rotation(rng.normal(0, 0.17)) @ about_the_arm
    for limb in (*digits, *palm):
        limb[:, :3] = limb[:, :3] @ turn.T
    return digits, palm


def _flesh(limbs: list[Limb], x: np.ndarray, y: np.ndarray, resolution: float) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, return the height of the surface and how far inside the outline it lies."""
    height = np.full((y.size, x.size), -2, np.float32)
    inside = np.full_like(height, -1)
    for limb in limbs:
        for start, end in zip(limb[:-1].astype(np.float32), limb[1:].astype(np.float32), strict=True):
            margin = max(start[3], end[3]) + 0.2
            left, top = np.maximum((np.minimum(start, end)[:2] - margin - (LEFT, TOP)) * resolution, 0).astype(int)
            right, foot = np.maximum((np.maximum(start, end)[:2] + margin - (LEFT, TOP)) * resolution, 0).astype(int)
            dx, dy, bone = x[:, left:right] - start[0], y[top:foot] - start[1], end - start
            along = np.clip((dx * bone[0] + dy * bone[1]) / (bone[:2] @ bone[:2] + 1e-6), 0, 1)
            distance = np.sqrt((dx - along * bone[0]) ** 2 + (dy - along * bone[1]) ** 2)
            radius = start[3] + along * bone[3]
            depth = radius - distance
            bulge = np.sqrt(np.maximum(depth * (radius + distance), 0)) * 0.85 + 4 * np.minimum(depth, 0)
            window = np.s_[top:foot, left:right]
            height[window] = np.maximum(height[window], start[2] + along * bone[2] + bulge)
            inside[window] = np.maximum(inside[window], depth)
    return height, inside


def _skin(
    rng: np.random.Generator, digits: list[Limb], y: np.ndarray, size: tuple[int, int], resolution: float, odd: bool
) -> np.ndarray:
    """Return unlit colour (h, w, 3), with blotches, hair, nails, rings and a watch."""
    between = rng.uniform
    place = between(0, len(SKINS) - 1)
    tone = np.array([np.interp(place, range(len(SKINS)), channel) for channel in SKINS.T]) * between(0.94, 1.06, 3)
    if odd and rng.random() < 0.05:
        tone = between(15, 240, 3)
    flush = field(rng, size, 8, 20) * between(0, 0.05) + np.clip(-y - 1, 0, 1) * between(-0.03, 0.14)
    forearm = np.clip(y / 2 + 0.5, 0, 1)
    mottle = field(rng, size, 22, 40) * between(0, 0.07) + field(rng, size, 70, 140) * forearm * between(0, 1) ** 3 / 7
    shade = 1 + mottle + forearm * between(-0.35, 0.1)
    colour = cv2.merge([shade * (1 - flush * loss) * float(c) for c, loss in zip(tone, (0.7, 1, 0), strict=True)])

    def stroke(start: np.ndarray, end: np.ndarray, width: float, paint: np.ndarray) -> None:
        one, other = np.round((np.array([start[:2], end[:2]]) - (LEFT, TOP)) * resolution).astype(int).tolist()
        cv2.line(colour, one, other, paint.tolist(), max(1, round(width * resolution)))

    nail = between(10, 230, 3) if rng.random() < 0.15 else tone * 0.6 + (75, 75, 95)
    for digit in digits:
        if digit[-1, 1] < digit[-2, 1]:  # or the finger is curled under, and its nail is hidden
            stroke(digit[-1], digit[-1] * 0.7 + digit[-2] * 0.3, 0.13, nail)
        stroke(digit[1] - (0.07, 0, 0, 0), digit[1] + (0.07, 0, 0, 0), 0.04, tone * between(0.7, 0.95))
        if rng.random() < 0.05:
            middle = digit[:2].mean(0)
            stroke(middle - (0.13, 0, 0, 0), middle + (0.13, 0, 0, 0), 0.09, between(60, 240, 3))
    if rng.random() < 0.25:
        level, strap = between(0.2, 0.7), between(0, 1, 3) ** 2 * 150 + between(0, 100)
        stroke(np.array([-1, level]), np.array([1, level]), between(0.08, 0.4), strap)
        stroke(np.array([0, level]), np.array([0, level]), between(0.1, 0.65), np.full(3, between(10, 240)))
    return colour


def _dress(
    rng: np.random.Generator,
    arm: Limb,
    below_cuff: np.ndarray,
    grid: tuple[np.ndarray, np.ndarray],
    maps: tuple[np.ndarray, np.ndarray, np.ndarray],
    resolution: float,
) -> None:
    """Pull a sleeve over the arm, changing the maps of height, outline and colour in place."""
    between = rng.uniform
    (x, y), (height, inside, colour) = grid, maps
    size = (x.size, y.size)
    sleeve = arm + (0, 0, 0, between(0.03, 0.35))
    sleeve_height, sleeve_inside = _flesh([sleeve], x, y, resolution)
    folds = field(rng, size, int(rng.integers(5, 16)), int(rng.integers(8, 40))) * between(0, 0.07)
    dye = np.array(any_colour(rng), np.float32)
    dye = (dye + (dye.mean() - dye) * between(0, 1), dye * 0.15 + 5, dye * 0.15 + 205)[
        rng.choice([0, 0, 0, 0, 1, 1, 2])
    ]
    print_ = np.zeros_like(height)
    kind, pitch = rng.random(), between(4, 25)
    if kind < 0.15:
        print_ += np.sin((y + x * rng.normal(0, 0.4) + folds) * pitch) > between(-0.5, 0.5)
    elif kind < 0.27:
        print_ += (np.sin((y + folds) * pitch) > 0) * 0.5 + (np.sin((x + folds) * pitch) > 0) * 0.5
    elif kind < 0.4:
        print_ += field(rng, size, round(pitch * 2), round(pitch * 5)) > between(0, 1.2)
    weave = 1 + field(rng, size, 60, 150) * between(0, 0.08)
    cloth = cv2.merge([(a + (b - a) * print_) * weave for a, b in zip(dye.tolist(), any_colour(rng), strict=True)])
    covered = below_cuff & (sleeve_inside > -0.15)
    np.copyto(height, sleeve_height + folds, where=covered)
    np.copyto(inside, np.maximum(inside, sleeve_inside + folds), where=covered)
    cv2.copyTo(cloth, covered.view(np.uint8), colour)


def _light(rng: np.random.Generator, height: np.ndarray, resolution: float, flat: bool) -> np.ndarray:
    """Return the share (h, w, 3) of each colour that reaches the camera."""
    between = rng.uniform
    smooth = cv2.GaussianBlur(height, (0, 0), resolution * between(0.02, 0.05))
    slope_x, slope_y = (cv2.Sobel(smooth, -1, *axis, scale=resolution / 8) for axis in ((1, 0), (0, 1)))
    lamp = np.append(rng.normal(0, 0.6, 2), 1)
    lamp_x, lamp_y, lamp_z = (lamp / np.linalg.norm(lamp)).tolist()
    facing = np.maximum((lamp_z - slope_x * lamp_x - slope_y * lamp_y) / np.sqrt(1 + slope_x**2 + slope_y**2), 0)
    reach = round(resolution * 0.3) | 1
    crease = np.clip((cv2.blur(height, (reach, reach)) - height) * between(1, 6), 0, 0.6)
    ambient = between(0.2, 0.8)
    light = (ambient + (1.1 - ambient) * facing) * (1 - crease) * np.exp(field(rng, height.shape[::-1], 4, 8) * 0.1)
    light = light ** (between(0, 0.2) if flat else between(0.7, 1.5))
    # Light that has passed through skin is red, so shade is warmer; a sheen has the colour of the lamp.
    sheen, warmth = facing**12 * between(0, 0.25) * (not flat), between(0, 0.2)
    return cv2.merge(
        [light + sheen * 1.4, light + sheen * 1.1, light + np.maximum(1 - light, 0) * warmth + sheen * 0.7]
    )
