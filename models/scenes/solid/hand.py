"""One person's hand on its arm: its size, skin and sleeve, and its mesh in any pose."""

from dataclasses import dataclass

import numpy as np

from ..canvas import Placed
from ..hands import SKINS
from .geometry import Mesh, attitude, linear, normals, smoothstep, unit
from .rig import JOINTS, TIPS, load_rig

FOREARM_LENGTH, ARM_LENGTH = 255.0, 580.0  # These are measured from the wrist.
# At these distances from the wrist, the arm has these half widths and half heights.
GIRTHS = (20, 60, 190, 255, 400), (27, 28, 41, 40, 47), (19, 21, 36, 39, 47)
NAIL_HALF_WIDTHS = np.array([7, 5.6, 5.8, 5.4, 4.6])
PALM = np.array([0.25, 0.33, 0.58])  # Palms are nearer to this colour than the rest of the skin.


@dataclass(frozen=True)
class Arm:
    """An arm at one instant, with the cards that it holds."""

    side: int  # 1 for the right arm, and -1 for the left
    at: np.ndarray  # (3,) the gripped point
    heading: float  # of the hand, anticlockwise from pointing away from the player
    pose: np.ndarray  # (23,) as `rig` describes it
    shoulder: np.ndarray  # (3,)
    held: tuple[Placed, ...] = ()  # from the bottom up, placed from the gripped point
    tilt: tuple[float, ...] = (0, 0, 0, 0)  # the held cards' pitch, roll and yaw, and their bend in millimetres


class Hand:
    def __init__(
        self, rng: np.random.Generator, size: float, skin: np.ndarray, sleeve: np.ndarray, cuff: float
    ) -> None:
        """`size` is 1 for a hand 18 cm long. The sleeve begins `cuff` millimetres above the wrist."""
        self.size, self.sleeve, self._rig = size, linear(sleeve), load_rig()
        self._points, self._faces, self._weights = self._with_arm(rng, cuff)
        self._normals = normals(self._points, self._faces)
        self._paint = self._painted(linear(skin), self.sleeve, cuff)

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Hand":
        tone = rng.uniform(0, len(SKINS) - 1)
        skin = np.array([np.interp(tone, range(len(SKINS)), channel) for channel in SKINS.T])
        skin = (0.8 * skin + 0.2 * skin.mean()) * 0.93 * rng.normal(1, 0.02, 3)
        sleeve = rng.uniform(25, 225) * rng.uniform(1 - rng.choice([0.08, 0.7]), 1, 3)
        cuff = rng.uniform(25, 90) if rng.random() < 0.5 else rng.uniform(90, 420)
        return cls(rng, rng.uniform(0.8, 1.12), skin, sleeve, cuff)

    def joints(self, arm: Arm) -> np.ndarray:
        """Return (26, 3) the hand's joints, and then the elbow."""
        joints = np.vstack([self._rig.skeleton(arm.pose), self._elbow(arm)])
        return joints @ self._frame(arm).T + arm.at

    def mesh(self, arm: Arm) -> Mesh:
        frame = self._frame(arm)
        turns, shifts = self._rig.bones(arm.pose)
        wrist, elbow, shoulder = arm.pose[:3], self._elbow(arm), np.linalg.solve(frame, arm.shoulder - arm.at)
        for start, end, along in ((wrist, elbow, 0), (elbow, shoulder, FOREARM_LENGTH)):
            x, y, z = unit(start - end)
            turn = attitude(np.arcsin(z), 0.7 * arm.pose[4], np.arctan2(-x, y))
            turns, shifts = np.vstack([turns, [turn]]), np.vstack([shifts, start + along * turn[:, 1]])
        blended = (self._weights @ (frame @ turns).reshape(-1, 9)).reshape(-1, 3, 3)
        points = np.einsum("nab,nb->na", blended, self._points) + self._weights @ (shifts @ frame.T) + arm.at
        # Flesh gives way to the table.
        points[:, 2] = points[:, 2].clip(0.5)
        facing = unit(np.einsum("nab,nb->na", blended, self._normals))
        return Mesh(points, self._faces[:, :: arm.side], self._paint | {"normal": facing})

    def _frame(self, arm: Arm) -> np.ndarray:
        return attitude(0, 0, arm.heading) * (arm.side, 1, 1) * self.size

    def _elbow(self, arm: Arm) -> np.ndarray:
        """Return the elbow in the hand's own frame. It rises as the arm reaches further."""
        wrist = arm.pose[:3]
        to_shoulder = (np.linalg.solve(self._frame(arm), arm.shoulder - arm.at) - wrist) * (1, 1, 0)
        rise = np.interp(np.linalg.norm(to_shoulder), (330, 600), (45, 170)) - wrist[2] - arm.at[2]
        back = unit(unit(to_shoulder) + (0.18, -0.35, 0))
        return wrist + FOREARM_LENGTH * unit(back + (0, 0, rise / FOREARM_LENGTH))

    def _with_arm(self, rng: np.random.Generator, cuff: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the points, faces and weights of the hand with its cut drawn out to the shoulder, in rings.

        The last two weights are those of the forearm and the upper arm.
        """
        rig = self._rig
        rim = rig.points[rig.rim]
        middle = (rim.max(0) + rim.min(0)) / 2 * (1, 0, 1)
        cut = (rim - middle) * (1, 0, 1)
        around = np.arctan2(cut[:, 2] / 19, cut[:, 0] / 27)
        along = np.sort([*np.arange(18, 300, 18.0), *np.arange(320, ARM_LENGTH, 40), cuff - 2, cuff + 0.5, cuff + 3])
        along = along[:, None]
        folds = 4 + 6 * np.sin(along / 9 + 3 * np.sin(around + along / 60)) + rng.normal(0, 1, (len(along), len(rim)))
        slack = (along > cuff) * (6 + ((along - cuff) / 50).clip(max=1) * folds)
        wide, tall = (np.interp(along, GIRTHS[0], radii) + slack for radii in GIRTHS[1:])
        ovals = np.dstack([wide * np.cos(around), 0 * wide, tall * np.sin(around)])
        rings = middle + cut + (along[..., None] / 45).clip(max=1) * (ovals - cut) - along[..., None] * (0, 1, 0)
        numbers = np.vstack([rig.rim, len(rig.points) + np.arange(wide.size).reshape(wide.shape)])
        here, beside = numbers, np.roll(numbers, -1, axis=1)
        quads = np.dstack([beside[:-1], here[:-1], here[1:], beside[:-1], here[1:], beside[1:]])
        forearm, upper_arm = (along / 36).clip(max=1), ((along - 225) / 60).clip(0, 1)
        weights = np.zeros((len(along), JOINTS + 2))
        weights[:, [0, JOINTS, JOINTS + 1]] = np.hstack([1 - forearm, forearm - upper_arm, upper_arm])
        return (
            np.vstack([rig.points, rings.reshape(-1, 3)]),
            np.vstack([rig.faces, quads.reshape(-1, 3)]).astype(np.int32),
            np.vstack([np.pad(rig.weights, ((0, 0), (0, 2))), weights.repeat(len(rim), axis=0)]),
        )

    def _painted(self, skin: np.ndarray, sleeve: np.ndarray, cuff: float) -> dict[str, np.ndarray]:
        """Return the attributes that `skin.glsl` reads and that no pose changes."""
        points, rig, each = self._points, self._rig, np.arange(len(self._points))
        # This is (25, n, 3): every point in every joint's own axes.
        local = (points - rig.joints[:, None]) @ rig.axes
        to_tips = np.square(local[TIPS]).sum(2)
        finger = to_tips.argmin(0)
        nail = (local[TIPS[finger], each] + (0, -2, 2.5)) / (1, 2, 7)
        nail[:, 0] /= NAIL_HALF_WIDTHS[finger]
        nail[to_tips.min(0) > 32**2, 2] = 5
        x, y, z = local[np.r_[TIPS - 1, TIPS - 2, TIPS[1:] - 3]].transpose(2, 0, 1)
        wrinkles = np.repeat([0.6, 1, 0.45], [5, 5, 4])[:, None] * np.exp(-((x / 8) ** 2) - (z / 7) ** 2)
        wrinkles *= (y / 5).clip(0, 1)
        knuckle, along = wrinkles.max(0), (z * (1 + x**2 / 120))[wrinkles.argmax(0), each]
        palm = ((0.1 - self._normals[:, 2:]) * 1.6).clip(0, 1) * (points[:, 1:2] > 0)
        flush = np.exp(-to_tips / 300).sum(0).clip(0, 1)
        colours = skin + 0.55 * palm * (PALM - skin)
        colours *= 1 - np.outer(flush, (0.12, 0.16, 0)) - np.outer(knuckle, (0.27, 0.27, 0.14))
        clothed = points[:, 1] < 1 - cuff
        colours[clothed] = sleeve
        paint = {"colour": colours, "bind": points, "nail": nail, "marks": np.c_[knuckle, along, clothed, 0 * along]}
        return {name: values.astype(np.float32) for name, values in paint.items()}


def unshaded(mesh: Mesh, joints: np.ndarray, lamp: np.ndarray, lamp_size: float) -> np.ndarray:
    """Return (n, 2) the shares of the sky and of the lamp that reach the mesh past a hand, which is taken as balls.

    `lamp_size` is the lamp's radius over its distance.
    """
    fingers = np.r_[TIPS, TIPS - 1, TIPS - 2, TIPS[1:] - 3]
    knuckles = np.r_[2, TIPS[1:] - 3]
    between, palm = (joints[knuckles] + joints[knuckles + 1]) / 2, 0.6 * joints[knuckles] + 0.4 * joints[0]
    balls = (np.vstack([joints[fingers], between, palm]) - joints[0]).astype(np.float32)
    radii = np.repeat(np.array([9, 9.5, 13], np.float32), [len(fingers), 5, 5])[:, None]
    points, facing = (mesh.points - joints[0]).astype(np.float32), mesh.attributes["normal"].astype(np.float32)
    towards = unit(lamp - joints[0]).astype(np.float32)
    squares = (np.square(balls).sum(1)[:, None] - 2 * balls @ points.T + np.square(points).sum(1)).clip(0)
    far = np.maximum(squares, radii**2)
    above = (balls @ facing.T - (points * facing).sum(1)).clip(0)
    sky = 1 - 0.55 * above * radii**2 / (far * np.sqrt(far))
    ahead = (balls @ towards)[:, None] - points @ towards
    soft, aside = 2.5 + abs(ahead) * float(lamp_size), np.sqrt((squares - ahead**2).clip(0))
    hidden = smoothstep(0.5 * radii, 1.3 * radii, ahead) * (1 - smoothstep(radii - soft, radii + soft, aside))
    return np.c_[sky.prod(0), (1 - hidden * (radii / soft).clip(max=1)).prod(0)]
