"""Filming scripted games, each in a room and with a player that are awkward in several ways at once."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from freecell_cam.models.scenes import distractors
from freecell_cam.models.scenes.camera import shift
from freecell_cam.models.scenes.canvas import Placed
from freecell_cam.models.scenes.decks import WIDTH, random_deck
from freecell_cam.models.scenes.ink import field

from . import disturbances
from .acting import Moment
from .episodes import play_episode
from .playthrough import play_through
from .puppets import Puppet, window_around
from .script import Script
from .strays import scatter_strays
from .tables import Shot, Table
from .webcam import Flaws, Mount, Sensor, margin_of

RATE = 10  # frames a second: a webcam in dim light
IDLE_ARM_ANGLE = 0.15
BLURRED_SPEED = 0.4  # card widths a frame
HABITS = {"knocks": disturbances.bump, "long thinking": disturbances.ponder, "places moved": disturbances.move_places}
CONDITIONS = ("sway", "drift", "bad first frames", "saturated cloth", "dim room", "hand stays", "strays", *HABITS)
SMALLEST_RANK = 9.0  # The manual asks for ranks of at least so many pixels.
FULL_HD = (1920, 1080)
DIM_PATIENCE = 1.5  # people are slower where they see less


def film(
    seed: int, size: tuple[int, int], conditions: Iterable[str] | None = None, episode: str | None = None
) -> tuple[Script, Iterator[np.ndarray]]:
    """Film a whole game with a deck that training never sees. Frame n is taken at n / RATE seconds.

    `conditions` are from `CONDITIONS`, and by default three to five of them. `Script.conditions` names them.
    With `episode`, which is one of `episodes.KINDS`, only a short stretch of a game is played.
    """
    rng = np.random.default_rng([8, seed])
    drawn = rng.choice(CONDITIONS, rng.integers(3, 6), replace=False).tolist()
    chosen = sorted(drawn if conditions is None else conditions, key=CONDITIONS.index)
    deck = random_deck(rng, held_out=True)
    table = Table(rng, deck.height, deck.strip, sloppy=rng.uniform(0, 0.8), layout="any")
    strays = scatter_strays(rng, table, deck) if "strays" in chosen else []
    script = Script(rng, table, RATE, distractors.back(rng, round(deck.height * WIDTH)))
    script.patience = DIM_PATIENCE if "dim room" in chosen else 1
    if episode:
        chosen = [condition for condition in chosen if condition not in HABITS]
        play_episode(script, episode, "hand stays" in chosen)
    else:
        play_through(script, [habit for name, habit in HABITS.items() if name in chosen], "hand stays" in chosen)
    shot = Shot.random(rng, deck, table.corners(script.longest), size, margin_of(size))
    flaws = Flaws("sway" in chosen, "drift" in chosen, hunting=rng.uniform(0, 0.7), banding=rng.uniform(0, 0.05))
    if "bad first frames" in chosen:
        flaws = replace(flaws, first_frames=str(rng.choice(["tinted", "dark"])))
    if "saturated cloth" in chosen:
        dye = rng.permutation([rng.uniform(0, 15), rng.uniform(20, 110), rng.uniform(150, 240)])
        blue, green, red = np.where(dye == dye.min(), rng.uniform(4, 8), 2).tolist()
        weave = 1 + 0.03 * field(rng, shot.top.shape[1::-1], 300, 200)
        shot = replace(shot, top=cv2.merge([cv2.convertScaleAbs(weave, alpha=level) for level in dye]))
        flaws = replace(flaws, colour_noise=(blue, green, red))
    if "dim room" in chosen:
        blue, green, red = np.maximum(flaws.colour_noise, rng.uniform(2, 5)).tolist()
        flaws = replace(flaws, light=rng.uniform(0.4, 0.6), noise=rng.uniform(4, 8), colour_noise=(blue, green, red))
    script.rank_height = shot.rank_height
    script.conditions = ", ".join([table.describe(), *(c for c in chosen if c != "strays"), *strays, shot.describe()])
    return script, frames(rng, shot, script.actor.moments, RATE, flaws)


def film_legibly(
    seed: int, size: tuple[int, int], conditions: Iterable[str] | None = None, episode: str | None = None
) -> tuple[Script, Iterator[np.ndarray]]:
    """Film as `film` does, but at 1080p if the table is so wide that its ranks would be too small to read."""
    script, pictures = film(seed, size, conditions, episode)
    is_legible = script.rank_height >= SMALLEST_RANK or size == FULL_HD
    return (script, pictures) if is_legible else film(seed, FULL_HD, conditions, episode)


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
    rng: np.random.Generator, shot: Shot, moments: Iterable[Moment], rate: float, flaws: Flaws
) -> Iterator[np.ndarray]:
    """Yield one picture for each moment. Only what has changed is painted again."""
    size, person = shot.size, int(rng.integers(2**32))
    mount, sensor = Mount(rng, flaws, size, shot.margin), Sensor(rng, flaws, size)
    # Noise that was painted into the scene would stay from frame to frame, so it is left to the sensor.
    shot = usual = replace(shot, optics=replace(shot.optics, noise=0))
    last, last_pose = None, None
    scene = still = shot.top  # the resting cards, before and after the camera's movement
    frame = np.empty((size[1], size[0], 3), np.uint8)
    for number, moment in enumerate(moments):
        if last and moment.bumps != last.bumps:
            mount.knock()
        pose, changed = mount.pose(number / rate), None
        if not last or moment.lamp != last.lamp:
            shot = _under_another_lamp(rng, usual) if moment.lamp % 2 else usual
            scene, puppet, last_pose = shot.render(rng, moment.resting, shot.whole), Puppet(person, shot), None
        elif moment.resting is not last.resting:
            changed = _repaint(rng, shot, scene, last.resting, moment.resting)
        view = pose @ shot.view
        if not np.array_equal(pose, last_pose):  # type: ignore[arg-type]
            still = cv2.warpAffine(scene, pose[:2], size, borderMode=cv2.BORDER_REPLICATE)
        elif changed and (window := window_around(view, changed, still)):
            to_window = shift(-window[1].start, -window[0].start) @ pose
            still[window] = cv2.warpAffine(
                scene, to_window[:2], still[window].shape[1::-1], borderMode=cv2.BORDER_REPLICATE
            )
        picture = still
        if moment.hand or moment.idle_hand:
            np.copyto(picture := frame, still)
        if moment.idle_hand:
            puppet.paint_hand(frame, view, moment.idle_hand, IDLE_ARM_ANGLE, other_hand=True)
        if moment.hand:
            moving = bool(last and last.hand and np.hypot(*np.subtract(moment.hand, last.hand)) > BLURRED_SPEED)
            puppet.paint_cards(frame, view, moment.carried)
            puppet.paint_hand(frame, view, moment.hand, moment.arm_angle, bool(moment.carried), moving)
        if moment.blur:
            picture = cv2.blur(picture, (1 + 2 * round(moment.blur * min(size) / 200),) * 2)
        last, last_pose = moment, pose
        yield sensor.expose(picture, moment.dark)


def _under_another_lamp(rng: np.random.Generator, shot: Shot) -> Shot:
    """Return the shot in a dimmer, warmer and uneven light."""
    light = (0.65 + 0.1 * field(rng, shot.top.shape[1::-1], 3, 2))[..., None] * np.array([0.8, 0.92, 1], np.float32)
    return replace(shot, optics=replace(shot.optics, gain=shot.optics.gain * light))


def _repaint(
    rng: np.random.Generator, shot: Shot, scene: np.ndarray, before: tuple[Placed, ...], after: tuple[Placed, ...]
) -> tuple[Placed, ...]:
    """Paint `scene` again where cards came or went, and give those cards."""
    old, new = ({id(placed): placed for placed in cards} for cards in (before, after))
    changed = tuple((old | new)[key] for key in old.keys() ^ new.keys())
    if window := window_around(shot.view, changed, scene):
        places = np.array([(placed.x, placed.y) for placed in changed])
        (left, top), (right, foot) = places.min(0) - 2.2, places.max(0) + 2.2
        near = [placed for placed in after if left < placed.x < right and top < placed.y < foot]
        # The lens blurs across the window's edge, so the rim is left as it was.
        scene[window][5:-5, 5:-5] = shot.render(rng, near, window)[5:-5, 5:-5]
    return changed
