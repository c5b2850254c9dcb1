"""Filming a script: hands, shadows, sensor noise and video compression."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.camera import project, rotation, shift
from freecell_cam.models.scenes.canvas import Canvas, Placed
from freecell_cam.models.scenes.decks import WIDTH, random_deck
from freecell_cam.models.scenes.ink import field

from .acting import Moment
from .playthrough import play_through
from .script import Script
from .tables import Shot, Table

RATE = 10  # frames a second: a webcam in dim light
SENSOR_NOISE = 2.0  # grey levels
IDLE_ARM_ANGLE = 0.15


def film_game(seed: int, size: tuple[int, int], path: Path) -> Script:
    """A whole game with a deck that training never sees."""
    rng = np.random.default_rng([8, seed])
    deck = random_deck(rng, held_out=True)
    table = Table(rng, deck.height, deck.strip, sloppy=rng.uniform(0, 0.8))
    script = Script(rng, table, RATE, distractors.back(rng, round(deck.height * WIDTH)))
    play_through(script)
    shot = Shot.random(rng, deck, table.corners(script.longest) * 1.03, size)
    write_video(path, through_a_webcam(rng, frames(rng, shot, script.actor.moments)), RATE)
    return script


def write_video(path: Path, pictures: Iterable[np.ndarray], rate: float) -> None:
    writer = None
    for picture in pictures:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, picture.shape[1::-1])
        if not writer.isOpened():
            raise OSError(f"Can't write {path}.")
        writer.write(picture)
    if writer:
        writer.release()


def frames(
    rng: np.random.Generator, shot: Shot, moments: Iterable[Moment], noise: float = SENSOR_NOISE
) -> Iterator[np.ndarray]:
    height, width = shot.top.shape[:2]
    grain = np.clip(rng.normal(4 * noise, noise, (height + 16, width + 16, 1)), 0, 255).astype(np.uint8).repeat(3, 2)
    skin = np.array([0.6, 0.73, 1]) * rng.uniform(120, 240)
    first, last, still = shot, None, shot.top
    for moment in moments:
        if last and moment.bumps != last.bumps:
            knock = shift(*rng.uniform(-0.012, 0.012, 2) * height) @ shift(width / 2, height / 2)
            knock = knock @ rotation(rng.uniform(-0.012, 0.012)) @ shift(-width / 2, -height / 2)
            top = cv2.warpAffine(first.top, knock[:2], (width, height), borderMode=cv2.BORDER_REFLECT)
            shot = replace(shot, top=top, view=knock @ first.view)
        if last and moment.lamp != last.lamp:
            light = (0.65 + 0.1 * field(rng, (width, height), 3, 2))[..., None] * np.array([0.8, 0.92, 1], np.float32)
            shot = replace(
                shot, optics=replace(first.optics, gain=first.optics.gain * (light if moment.lamp % 2 else 1))
            )
        if not last or (moment.bumps, moment.lamp) != (last.bumps, last.lamp):
            still = shot.render(rng, moment.resting, shot.whole)
        elif moment.resting is not last.resting:
            _repaint(rng, shot, still, last.resting, moment.resting)
        last, frame = moment, still.copy()
        if moment.idle_hand:
            _draw_hand(shot, frame, moment.idle_hand + rng.normal(0, 0.01, 2), IDLE_ARM_ANGLE, (), skin)
        if moment.hand:
            _draw_hand(shot, frame, np.array(moment.hand), moment.arm_angle, moment.carried, skin)
        if moment.blur:
            frame = cv2.blur(frame, (1 + 2 * round(moment.blur * height / 200),) * 2)
        x, y = rng.integers(16, size=2)
        yield cv2.addWeighted(frame, 0 if moment.dark else 1, grain[y : y + height, x : x + width], 1, -4 * noise)


def through_a_webcam(rng: np.random.Generator, pictures: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """The exposure hunts whenever a hand comes in, and the mains lamp rolls bands through the picture."""
    eagerness, banding = rng.uniform(0, 0.7), rng.uniform(0, 0.05)
    usual, gain = 0.0, 1.0
    for number, picture in enumerate(pictures):
        brightness = picture[::20, ::20].mean() + 1
        usual = usual or brightness
        gain += 0.25 * (np.clip((usual / brightness) ** eagerness, 0.75, 1.3) - gain)
        rows = 128 * gain * (1 + banding * np.sin(np.linspace(0, 18, len(picture)) + 1.3 * number))
        light = cv2.repeat(np.round(rows).astype(np.uint8)[:, None, None].repeat(3, 2), 1, picture.shape[1])
        yield cv2.multiply(picture, light, scale=1 / 128)


def _window(shot: Shot, points: np.ndarray) -> tuple[slice, slice] | None:
    pixels = project(shot.view, points)
    (left, top), (right, foot) = np.clip([pixels.min(0), pixels.max(0)], 0, shot.top.shape[1::-1]).astype(int).tolist()
    return np.s_[top:foot, left:right] if min(foot - top, right - left) > 12 else None


def _around(cards: Iterable[Placed]) -> np.ndarray:
    return np.array([(placed.x + dx, placed.y + dy) for placed in cards for dx in (-0.9, 0.9) for dy in (-1.1, 1.1)])


def _repaint(
    rng: np.random.Generator, shot: Shot, still: np.ndarray, before: tuple[Placed, ...], after: tuple[Placed, ...]
) -> None:
    """Only where cards came or went."""
    old, new = ({id(placed): placed for placed in cards} for cards in (before, after))
    changed = [(old | new)[key] for key in old.keys() ^ new.keys()]
    if changed and (window := _window(shot, _around(changed))):
        # The lens blurs across the window's edge, so the rim is left as it was.
        still[window][5:-5, 5:-5] = shot.render(rng, after, window)[5:-5, 5:-5]


def _draw_hand(
    shot: Shot, frame: np.ndarray, tips: np.ndarray, angle: float, carried: tuple[Placed, ...], skin: np.ndarray
) -> None:
    x, y = tips
    reach = project(shift(x, y) @ rotation(angle), np.array([(dx, dy) for dx in (-1.6, 1.6) for dy in (-0.5, 13 - y)]))
    if window := _window(shot, np.vstack([reach, _around(carried).reshape(-1, 2)])):
        light = shot.optics.gain[window][::40, ::40].mean((0, 1))
        view = shift(-window[1].start, -window[0].start) @ shot.view
        canvas = Canvas(frame[window], shot.deck, view, shadow=0.45, oversample=1)
        for placed in carried:
            canvas.lay(placed, float(light.mean()))
        canvas.reach(x, y, angle, tuple(skin * light), length=max(8, 13 - y))
        frame[window] = canvas.pixels
