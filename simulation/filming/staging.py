"""Choosing a deck, a player, a room and a camera for a script."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import count, product
from typing import Generic, TypeVar

import numpy as np

from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.camera import project, shift
from freecell_cam.models.scenes.decks import WIDTH, Deck, random_deck
from freecell_cam.models.scenes.solid.camera import Camera
from freecell_cam.models.scenes.solid.geometry import CARD_WIDTH, to_space
from freecell_cam.models.scenes.solid.grips import pose_of
from freecell_cam.models.scenes.solid.hand import Hand
from freecell_cam.models.scenes.solid.phone import Quality
from freecell_cam.models.scenes.solid.room import Light, Room

from ..script import Script
from ..strays import add_box
from ..tables import Table
from .motion import FLAT
from .player import Manner, Player

RATE = 10  # This many frames a second is a webcam in dim light.
SIZES = ((1280, 720), (1280, 960), (1440, 1080))  # A film has the first of these that makes its ranks high enough.
# In pixels.
SMALL_RANKS, LARGE_RANK = (9.0, 14.0), 14.5  # at the columns' heads
SMALLEST_RANK = 8.0  # anywhere in a tilted picture
FULLEST, EMPTIEST = 0.93, 0.6  # The cards fill between these shares of the picture's width or height.
FOREGROUND = (0.5, 2.5)  # The picture goes on for at most so many card widths between the cards and the player.
MUG_CLEARANCE = 110.0  # A mug stands only where no hand comes within so many millimetres.
HARDSHIPS = ("sway", "drift", "bad first frames", "dim room", "glare", "head")

Played = TypeVar("Played")


@dataclass(frozen=True)
class Stage:
    deck: Deck
    hand: Hand
    camera: Camera
    room: Room
    quality: Quality
    hardships: Collection[str] = ()
    seed: int = 0  # of the noise, and of how the camera and the head move

    @property
    def rank_height(self) -> float:
        return float(_rank_heights(self.deck, self.camera, np.zeros((1, 2)))[0])


@dataclass(frozen=True)
class Production(Generic[Played]):
    stage: Stage
    script: Script
    player: Player
    played: Played  # what the play returned

    def describe(self) -> str:
        stage = self.stage
        side = "right" if self.player.manner.side > 0 else "left"
        words = [self.script.table.describe(), *stage.hardships, f"{side} hand of size {stage.hand.size:.2f}"]
        words += [f"{stage.room.top} top", "{}x{}".format(*stage.camera.size), f"ranks {stage.rank_height:.0f} px high"]
        return ", ".join(words)


def produce(
    seed: list[int],
    play: Callable[[Script, Player], Played],
    small_ranks: bool,
    hardships: Collection[str] | None = None,
    layout: str = "any",
    rate: float = RATE,
    has_a_box: bool = False,
) -> Production[Played]:
    """Have `play` acted out with a deck that training never sees, and set a camera up over it.

    Decks and tables are drawn until one gives ranks of the size that is asked for. There are one to three
    `HARDSHIPS` by default.
    """
    rng = np.random.default_rng(seed)
    drawn = rng.choice(HARDSHIPS, rng.integers(1, 4), replace=False).tolist()
    hardships = [*(sorted(drawn) if hardships is None else hardships), *["box"] * has_a_box]
    wanted = rng.uniform(*SMALL_RANKS) if small_ranks else None
    for attempt in count():
        rng = np.random.default_rng([*seed, attempt + 1])
        deck = random_deck(rng, held_out=True)
        table = Table(rng, deck.height, deck.strip, sloppy=rng.uniform(0, 0.8), layout=layout)
        camera = Camera.random(rng, SIZES[0], tuple(table.corners(9).mean(0)), CARD_WIDTH)
        if "box" in hardships:
            add_box(rng, table, deck)
        player, foreground = Player(rng, table, rate, Hand.random(rng), Manner.random(rng)), rng.uniform(*FOREGROUND)
        # Most misfits show before the play, which takes longer.
        if not _set_up(deck, camera, player, table.corners(9), wanted, foreground):
            continue
        script = Script(rng, table, rate, distractors.back(rng, round(deck.height * WIDTH)), player)
        played = play(script, player)
        corners = table.corners(max(script.longest, *map(len, table.piles[:8])) + 1)
        if framed := _set_up(deck, camera, player, corners, wanted, foreground if table.edge is None else 0):
            camera = framed
            break
    room = replace(Room.random(rng), edge=min(player.seat, -CARD_WIDTH * (corners[2, 1] + 1)))
    if rng.random() < 0.4:
        mug = rng.choice([-1, 1]) * (abs(corners[:, 0]).max() + 1.6), corners[0, 1] - 0.2
        if min(motion.nearest_to(to_space(*mug)) for motion in player.motions) > MUG_CLEARANCE:
            room = replace(room, mug=mug)
    if "glare" in hardships:
        x, y = table.starts[rng.integers(8)]
        room = room.with_glare(rng, camera.eye, x, y + rng.uniform(-0.5, 1.5))
    quality = Quality.random(rng, dim="dim room" in hardships)
    stage = Stage(deck, player.hand, camera, room, quality, hardships, int(rng.integers(2**32)))
    return Production(stage, script, player, played)


def plain_stage(deck: Deck, hand: Hand, corners: np.ndarray, size: tuple[int, int]) -> Stage:
    """Return an oak table in soft daylight, under a steady camera that is framed on the corners."""
    camera = Camera.aimed(size, tuple(corners.mean(0)), CARD_WIDTH, turn=0.015, tilt=0.15, distance=750)
    light = Light(np.array([-1100, 500, 1200]), 0.22, np.full(3, 0.62), np.array([0.44, 0.4, 0.37]))
    room = Room("oak", light, edge=-CARD_WIDTH * (corners[2, 1] + 1.5))
    return Stage(deck, hand, camera.framing(corners, size), room, Quality(noise=0.8, blur=0.65))


def _set_up(
    deck: Deck, camera: Camera, player: Player, corners: np.ndarray, wanted: float | None, foreground: float
) -> Camera | None:
    """Return the camera framed on the corners, with at most `foreground` card widths more on the player's side.

    The player has no body, so there is none if the picture would show where an arm ends or waits.
    """
    if not (framed := _framed(deck, camera, corners, wanted)):
        return None
    framed = _ending_at(framed, corners + (0, foreground))
    points = [motion.away + (0, 40, 0) for motion in player.motions]
    for motion, (x, y) in product(player.motions, [*corners, *(corners * (0.3, 1))]):
        arm = motion.arm_of(np.r_[to_space(x, y), 0, FLAT, pose_of("open")])
        points.append(player.hand.mesh(arm).points[-1])
    pixels = framed.project(np.array(points))
    return None if ((pixels > 0) & (pixels < framed.size)).all(1).any() else framed


def _framed(deck: Deck, camera: Camera, corners: np.ndarray, wanted: float | None) -> Camera | None:
    """Return the camera framed on the corners with ranks `wanted` pixels high, or large ones, if it can be."""
    # A camera at the side is turned so that the table fits.
    is_sideways = abs(camera.view[0, 1]) > abs(camera.view[0, 0])
    for width, height in SIZES:
        size = (height, width) if is_sideways else (width, height)
        fullest = _rank_heights(deck, camera.framing(corners, size, FULLEST), np.zeros((1, 2)))[0]
        if fullest >= (wanted or LARGE_RANK):
            fill = FULLEST * (wanted or fullest) / fullest
            framed = camera.framing(corners, size, fill)
            return framed if fill >= EMPTIEST and _rank_heights(deck, framed, corners).min() >= SMALLEST_RANK else None
    return None


def _ending_at(camera: Camera, corners: np.ndarray) -> Camera:
    """Return the camera aimed so that the picture ends no nearer to the player than the corners do."""
    head, foot = project(camera.view, corners.reshape(2, 2, 2).mean(1))
    axis = abs(foot - head).argmax()
    way = np.sign(foot - head)
    x, y = np.eye(2)[axis] * way * (way * ((way > 0) * camera.size - foot)).clip(0)
    return camera.mapped(shift(x, y), camera.size)


def _rank_heights(deck: Deck, camera: Camera, places: np.ndarray) -> np.ndarray:
    """Return how many pixels high a rank is at each of the (n, 2) places."""
    feet = places + (0, deck.rank_boxes[7, 3])
    return np.linalg.norm(project(camera.view, feet) - project(camera.view, places), axis=1)
