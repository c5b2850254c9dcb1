"""A hand that is waved over the cards: how it moves, how a camera films it, and how it is observed without pixels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from freecell_cam.engine.position import Position
from freecell_cam.models.scenes.camera import Optics, project, rotation, shift, viewpoint
from freecell_cam.models.scenes.decks import artwork_deck
from freecell_cam.models.scenes.hands import LEFT, TOP, Hand, random_hand
from freecell_cam.models.scenes.surfaces import surface
from freecell_cam.vision.observation import Mask, Observation
from freecell_cam.vision.plane import Plane

from .tables import Shot, Table, framed
from .webcam import Flaws, Mount, Sensor

# In card widths.
HAND_LENGTH = 2.9  # from the fingertips to the wrist
LEVERS = {"wrist": HAND_LENGTH, "elbow": 7.0, "shoulder": 16.0}  # from the fingertips to the joint that swings
WITHDRAWN = 11.0  # how far back a hand is when it is out of view
REACHING = 0.45  # seconds that a hand takes to come or to go
RESOLUTION = 32  # of a hand's sprite, in pixels per card width
CELL, CELLS = 0.2, (150, 150)  # the size of a simulated mask's cells in card widths, and their number


@dataclass(frozen=True)
class Pose:
    wrist: np.ndarray  # (2,) on the table
    arm_angle: float  # radians, clockwise from pointing away from the player
    hand_angle: float


@dataclass(frozen=True)
class Wave:
    """A hand comes, swings from side to side, and goes. Times count from when it sets out."""

    centre: tuple[float, float] = (0.0, 0.5)  # of the fingertips' swing, on the table
    width: float = 2.5  # card widths
    strokes: int = 5
    stroke_seconds: float = 0.3
    joint: str = "elbow"  # a key of LEVERS
    slant: float = -0.15  # radians by which the arm leans: a right arm's is negative
    first_way: int = 1  # to the right, or -1
    wait: float = 0.0  # seconds for which the hand keeps still before the first stroke, and after the last
    unevenness: float = 0.0  # the standard deviation of the strokes' times and ends, as a share
    seed: int = 0  # of that unevenness

    @classmethod
    def random(cls, rng: np.random.Generator) -> "Wave":
        """Return a wave of either hand, 8 to 35 cm wide, with one to three swings to and fro in a second."""
        joint = str(rng.choice(list(LEVERS)))
        return cls(
            centre=(rng.uniform(-2.5, 2.5), rng.uniform(-1.5, 1.5)),
            width=rng.uniform(1.3, 3 if joint == "wrist" else 5.5),
            strokes=int(rng.choice([4, 4, 5, 6, 8])),
            stroke_seconds=float(np.exp(rng.uniform(np.log(1 / 6), np.log(0.6)))),
            joint=joint,
            slant=rng.uniform(-0.5, 0.5),
            first_way=int(rng.choice([-1, 1])),
            wait=float(rng.choice([0, 0, 0.2, 1])),
            unevenness=rng.uniform(0, 0.12),
            seed=int(rng.integers(2**32)),
        )

    @cached_property
    def turn_times(self) -> np.ndarray:
        """Return when the first stroke begins, and when each one ends."""
        shares = np.random.default_rng([self.seed, 0]).normal(1, self.unevenness, self.strokes)
        return REACHING + self.wait + self.stroke_seconds * np.append(0, shares.cumsum())

    @property
    def seconds(self) -> float:
        """Return when the hand is gone again."""
        return float(self.turn_times[-1]) + self.wait + REACHING

    def pose(self, time: float) -> Pose | None:
        """Return how the arm is held, or None while it is away."""
        if not 0 < time < self.seconds:
            return None
        ends = np.random.default_rng([self.seed, 1]).normal(1, self.unevenness, self.strokes + 1)
        ends *= -self.first_way * self.width / 2 * (-1) ** np.arange(self.strokes + 1)
        lever = LEVERS[self.joint]
        angle = self.slant + float(np.arcsin(_eased(time, self.turn_times, ends) / lever))
        back = _eased(time, [0, REACHING, self.seconds - REACHING, self.seconds], [WITHDRAWN, 0, 0, WITHDRAWN])
        joint = self.centre - (lever + back) * forwards(self.slant)
        wrist = joint + (lever - HAND_LENGTH) * forwards(angle)
        return Pose(wrist, self.slant if self.joint == "wrist" else angle, angle)


def _eased(time: float, times: Iterable[float], values: Iterable[float]) -> float:
    """Interpolate so that the movement comes to rest at each of the times."""
    knots = np.fromiter(values, float)
    number, share = divmod(float(np.interp(time, np.fromiter(times, float), range(len(knots)))), 1)
    return float(np.interp(number + (1 - np.cos(np.pi * share)) / 2, range(len(knots)), knots))


def forwards(angle: float) -> np.ndarray:
    return np.array([np.sin(angle), -np.cos(angle)])


def wave_observations(still: Observation, wave: Wave | None = None, rate: float = 10) -> list[Observation]:
    """Return what is observed of a wave that begins at the time of `still`. The last shows that table again."""
    wave = wave or Wave(centre=tuple(np.median(still.tracks.cards.centres, axis=0)))
    grid = Plane(shift(*wave.centre, CELL) @ shift(*(-np.array(CELLS) / 2)))
    before, observations = np.zeros(CELLS, bool), []
    for time in np.arange(1, wave.seconds * rate + 3) / rate:
        arm = _silhouette(wave.pose(time), grid)
        moving = (arm | before) & (arm != before).any()
        hand, before = Mask(arm, grid), arm
        tracks = still.tracks[~hand.covers(still.tracks.cards.index_xy)]
        observations.append(
            replace(still, time=still.time + time, tracks=tracks, hand=hand, moving=Mask(moving, grid), unread=hand)
        )
    return observations


def _silhouette(pose: Pose | None, grid: Plane) -> np.ndarray:
    cells = np.zeros(CELLS, np.uint8)
    if pose:
        palm = pose.wrist + (HAND_LENGTH - 0.6) * forwards(pose.hand_angle)
        joints = np.array([palm, pose.wrist, pose.wrist - 20 * forwards(pose.arm_angle)])
        cv2.polylines(cells, [grid.to_pixels(joints).round().astype(np.int32)], False, 1, round(1.2 / CELL))
    return cells.view(bool)


class WaveFilmer:
    """One person's arm over one table. Unlike a `Puppet`, it bends at the wrist and is blurred along its way."""

    def __init__(self, rng: np.random.Generator, shot: Shot, table: Table, flaws: Flaws) -> None:
        self._shot = shot = replace(shot, optics=replace(shot.optics, noise=0))
        self._scene = shot.render(rng, table.placed(), shot.whole)
        self._mount, self._sensor = Mount(rng, flaws, shot.size, shot.margin), Sensor(rng, flaws, shot.size)
        self._hand, self._forearm = _cut_at_the_wrist(random_hand(rng, RESOLUTION, curl=rng.uniform(0, 0.3)))
        self._light = (*shot.optics.gain.mean((0, 1)).tolist(), 0)
        self._size = rng.uniform(0.85, 1.25)  # a raised hand looks larger
        self._exposure = rng.uniform(1 / 120, 1 / 20)  # seconds
        self._shadow_offset = rng.uniform(-1.2, 1.2, 2) * shot.card_width
        self._shadow_depth, self._shadow_spread = rng.uniform(0.15, 0.55), rng.uniform(0.05, 0.7) * shot.card_width

    def frame(self, clock: float, wave: Wave, begins: float) -> np.ndarray:
        """Return the picture at `clock` seconds, of a wave whose hand sets out at `begins`."""
        camera = self._mount.pose(clock)
        picture = cv2.warpAffine(self._scene, camera[:2], self._shot.size, borderMode=cv2.BORDER_REPLICATE)
        poses = [wave.pose(clock - begins - share * self._exposure) for share in (0, 0.5, 1)]
        if layers := [self._arm(pose, camera @ self._shot.view) for pose in poses if pose]:
            self._paint(picture, sum(layer // len(layers) for layer in layers[1:]) + layers[0] // len(layers))
        return self._sensor.expose(picture, dark=False)

    def _arm(self, pose: Pose, view: np.ndarray) -> np.ndarray:
        """Return a BGRA picture at a quarter of the size, whose colours are multiplied by their cover."""
        # An arm is above the table, so it does not share the table's perspective.
        middle, across, along = project(view, np.array([(0, 2), (1, 2), (0, 3)]))
        flat = np.vstack([np.column_stack([across - middle, along - middle, middle]), (0, 0, 1)]) @ shift(0, -2)
        to_picture = shift(0, 0, 1 / 4) @ flat @ shift(pose.wrist[0], pose.wrist[1], self._size)
        width, height = (side // 4 for side in self._shot.size)
        forearm, hand = (
            cv2.warpAffine(
                part.sprite,
                (to_picture @ rotation(angle) @ part.to_table)[:2],
                (width, height),
                borderMode=cv2.BORDER_REPLICATE,
            )
            for part, angle in ((self._forearm, pose.arm_angle), (self._hand, pose.hand_angle))
        )
        return np.where(hand[..., 3:] > forearm[..., 3:], hand, forearm)

    def _paint(self, picture: np.ndarray, arm: np.ndarray) -> None:
        cover = cv2.extractChannel(arm, 3)
        shadow = cv2.warpAffine(cover, shift(*self._shadow_offset / 4)[:2], cover.shape[::-1])
        shadow = cv2.blur(shadow, (round(self._shadow_spread / 4) | 1,) * 2)
        lit = cv2.convertScaleAbs(shadow, alpha=-self._shadow_depth, beta=255)
        passed = cv2.cvtColor(cv2.multiply(lit, 255 - cover, scale=1 / 255), cv2.COLOR_GRAY2BGR)
        paint = cv2.multiply(cv2.cvtColor(arm, cv2.COLOR_BGRA2BGR), self._light)
        passed, paint = (cv2.resize(part, self._shot.size) for part in (passed, paint))
        cv2.add(cv2.multiply(picture, passed, scale=1 / 255), paint, picture)


def _cut_at_the_wrist(arm: Hand) -> tuple[Hand, Hand]:
    """Return the hand and the forearm, each with the wrist at its origin and its colours multiplied by its cover."""
    wrist = np.array([-LEFT, -TOP]) * RESOLUTION
    to_table = shift(*-project(arm.to_table, wrist)) @ arm.to_table
    sprite = cv2.cvtColor(arm.sprite, cv2.COLOR_RGBA2mRGBA)
    hand, forearm = sprite.copy(), sprite.copy()
    row, overlap = round(wrist[1]), RESOLUTION // 4
    hand[row + overlap :], forearm[: row - overlap] = 0, 0
    return Hand(hand, to_table), Hand(forearm, to_table)


def wave_frames(position: Position, size: tuple[int, int] = (1280, 720), rate: float = 10) -> Iterator[np.ndarray]:
    """Yield 2.5 seconds of a plain wave over this position. The first frame and the last show the table alone."""
    rng, deck, wave = np.random.default_rng(4), artwork_deck("atlasnye"), Wave()
    table = Table(rng, deck.height, deck.strip * 1.1, sloppy=0.3)
    table.lay_out(position)
    view = framed(viewpoint(0, 0.2, 0, 16), table.corners(max(9, *map(len, position.columns))), size)
    shot = Shot(deck, surface(rng, size, "wood"), view, Optics.random(rng, size, 10, harsh=0), shadow=0.5)
    filmer = WaveFilmer(rng, shot, table, Flaws(noise=1))
    for time in np.arange(wave.seconds * rate + 1) / rate:
        yield filmer.frame(time, wave, begins=0)
