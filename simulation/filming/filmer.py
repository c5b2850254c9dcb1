"""Filming what happens on a stage, frame by frame."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from freecell_cam.models.scenes.camera import shift
from freecell_cam.models.scenes.solid.hand import Arm
from freecell_cam.models.scenes.solid.phone import Phone
from freecell_cam.models.scenes.solid.room import Light, Room
from freecell_cam.models.scenes.solid.scene import Scene

from ..acting import Moment
from .films import Frame
from .head import Head
from .mount import Mount
from .player import Player
from .staging import Stage
from .truth import frame_truth

SHUTTER = 1 / 40  # The shutter is open for so many seconds, or for longer where the exposure falls short.
OTHER_LAMP = np.array([0.45, 0.58, 0.7])  # This is its light, as a share of the first lamp's.


@dataclass(frozen=True)
class Instant:
    time: float
    moment: Moment
    arms: Sequence[Arm]
    later: Sequence[Arm]  # the same arms when the shutter closes


def shutter_of(stage: Stage) -> float:
    return SHUTTER / min(1, stage.quality.level) ** 0.7


def instants_of(player: Player, stage: Stage) -> list[Instant]:
    """Return what the player has acted out, frame by frame."""
    instants, shutter = [], shutter_of(stage)
    for number, moment in enumerate(player.moments):
        time = number / player.rate
        motions = [motion for motion in player.motions if not motion.is_away(time)]
        arms, later = ([motion.arm(when) for motion in motions] for when in (time, time + shutter))
        instants.append(Instant(time, moment, arms, later))
    return instants


def film(stage: Stage, instants: Iterable[Instant]) -> Iterator[Frame]:
    """Yield each instant's picture, with its truth."""
    rng, size, hardships = np.random.default_rng(stage.seed), stage.camera.size, stage.hardships
    instants = list(instants)
    mount = Mount(rng, size, "sway" in hardships, "drift" in hardships, knocks=instants[-1].moment.bumps > 0)
    margin = mount.margin
    camera = stage.camera.mapped(shift(margin, margin), (size[0] + 2 * margin, size[1] + 2 * margin))
    phone, head = Phone(rng, size, stage.quality), Head(rng, stage.camera) if "head" in hardships else None
    rooms = (stage.room, _under_another_lamp(rng, stage.room))
    waking = rng.permutation([0.2, 0.8, 1.8]) if rng.random() < 0.5 else np.full(3, 0.03)
    waking_seconds = rng.uniform(0.1, 0.5) * ("bad first frames" in hardships)
    previous = None
    for instant in instants:
        time, moment = instant.time, instant.moment
        if not previous or moment.lamp != previous.moment.lamp:
            scene = Scene(stage.deck, camera, rooms[moment.lamp % 2], stage.hand)
        if previous and moment.bumps != previous.moment.bumps:
            mount.knock(time)
        scene.lay(moment.resting)
        exposure, pose = scene.expose(instant.arms, instant.later, head.at(time) if head else None), mount.pose(time)
        light = cv2.warpAffine(exposure.light, pose[:2], size) if margin else exposure.light
        if moment.blur:
            light = cv2.blur(light, (1 + 2 * round(moment.blur * min(size) / 200),) * 2)
        gains = waking ** (1 - time / waking_seconds) if time < waking_seconds else np.ones(3)
        picture = phone.film(light, time - previous.time if previous else 0, gains * (not moment.dark))
        yield picture, frame_truth(time, scene, instant.arms, exposure, pose, size)
        previous = instant


def _under_another_lamp(rng: np.random.Generator, room: Room) -> Room:
    """Return the room in a dimmer and warmer light, which comes from elsewhere."""
    light = Light.random(rng)
    dimmed = replace(light, lamp_colour=light.lamp_colour * OTHER_LAMP, sky_colour=light.sky_colour * OTHER_LAMP)
    return replace(room, light=dimmed)
