"""One room as one camera sees it. Lying cards are drawn when they change, and what moves is laid over them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import moderngl
import numpy as np

from ..camera import project
from ..canvas import Placed
from ..decks import WIDTH, Deck
from . import gl, props
from .camera import Camera
from .cards import CardShapes, corners_of
from .geometry import CARD_WIDTH, Mesh, to_space
from .hand import Arm, Hand, unshaded
from .room import Room
from .shadows import Shadows
from .tabletops import WOODS, tabletop

FLOOR = (0.11, 0.12, 0.125)  # This is what the picture holds beyond the table's edge.
FACE_OVERSAMPLE = 1.4  # A card's texture has this many pixels for each of the picture's.
TABLE_REACH = 1300  # The table's pattern repeats beyond this many millimetres from the origin.
IN_THE_AIR = 9.0  # A held card throws a soft shadow once it is this many millimetres up.


@dataclass(frozen=True)
class Exposure:
    light: np.ndarray  # (h, w, 3) uint8: the root of half the light, which a `Phone` develops
    hands: np.ndarray  # (h, w) uint8: 255 on hands, arms and sleeves, but not where a held card hides them
    hidden: np.ndarray  # (h, w) uint8: 255 where the table is behind an arm, a held card or the head
    held: list[tuple[Placed, np.ndarray]]  # each held card, with the (4, 2) pixels of its corners


class Scene:
    def __init__(self, deck: Deck, camera: Camera, room: Room, hand: Hand) -> None:
        self.deck, self.camera, self.room, self.hand = deck, camera, room, hand
        rng, light = np.random.default_rng(room.seed), room.light
        self._shapes, self._head = CardShapes(rng, deck.height, room.bow, light.lamp), props.head(rng)
        self._is_upside_down = rng.random(52) < 0.5
        self._shadows, self._scale = Shadows(camera, light), camera.scale
        self._target = gl.framebuffer(camera.size, 2)
        self._whole = np.s_[0 : camera.size[1], 0 : camera.size[0]]
        self._uniforms = vars(light) | {
            "lamp_power": np.linalg.norm(light.lamp) ** 3 / light.lamp[2],
            "view": camera.clip_matrix().T,
            "eye": camera.eye,
            "size": camera.size,
            "row_samples": camera.row_samples,
            "half_size": self._shapes.half_size,
            "roughness": room.roughness,
        }
        self._faces: dict[int, moderngl.Texture] = {}
        self._lying: dict[Placed, tuple[Mesh, np.ndarray]] = {}  # with the pixels of its corners
        # Each of these is a picture with the lamp, and one in its shadow.
        self._bare = self._furnished(rng)
        self._laid = [cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR) for layer in self._bare]

    def lay(self, cards: Sequence[Placed]) -> None:
        """Make these the cards on the table, from the bottom up."""
        lying = {placed: self._lying.get(placed) or self._shaped(placed) for placed in cards}
        changed = [(lying.get(placed) or self._lying[placed])[1] for placed in lying.keys() ^ self._lying.keys()]
        self._lying, margin = lying, 2 + 7 * self._scale
        if not changed or not (window := gl.window_around(np.vstack(changed), self.camera.size, margin)):
            return
        for layer, bare in zip(self._target.color_attachments, self._bare, strict=True):
            layer.write(np.ascontiguousarray(bare[window]), gl.viewport(window))  # type: ignore[union-attr]
        self._begin(window, moderngl.BLEND)
        program, (rows, columns) = self._program("card", is_moving=False), window
        low, high = np.array([columns.start, rows.start]) - margin, np.array([columns.stop, rows.stop]) + margin
        for placed, (mesh, corners) in lying.items():
            if (corners.max(0) > low).all() and (corners.min(0) < high).all():
                program.draw(mesh, self._face(placed))
        for number, laid in enumerate(self._laid):
            laid[window] = cv2.cvtColor(gl.read(self._target, window, number), cv2.COLOR_BGRA2BGR)

    @property
    def lying(self) -> list[tuple[Placed, np.ndarray]]:
        """Return each card on the table from the bottom up, with the (4, 2) pixels of its corners."""
        return [(placed, corners) for placed, (_, corners) in self._lying.items()]

    def expose(self, arms: Sequence[Arm] = (), later: Sequence[Arm] = (), head: np.ndarray | None = None) -> Exposure:
        """Return the table with these arms over it, and with a head whose middle is at that point.

        If `later` holds the same arms as they are when the shutter closes, they are blurred along their way.
        """
        meshes = [self.hand.mesh(arm) for arm in arms]
        cards, joints = [self._shapes.held(arm) for arm in arms], [self.hand.joints(arm) for arm in arms]
        ends = [self.hand.joints(arm) for arm in later] or joints
        heads = [] if head is None else [replace(self._head, points=self._head.points + head)]
        lifted = [_shrunk(card) for held in cards for card in held if card.points[:, 2].max() > IN_THE_AIR]
        smear = max((float(abs(end - start).max()) for start, end in zip(joints, ends, strict=True)), default=0)
        light = self._shadows.darken(self._laid[0], self._laid[1], [*meshes, *lifted, *heads], smear)
        exposure = Exposure(light, np.zeros(light.shape[:2], np.uint8), np.zeros(light.shape[:2], np.uint8), [])
        for i in np.argsort([each[:, 2].mean() for each in joints]):
            self._add_arm(exposure, arms[i], meshes[i], cards[i], joints[i], ends[i])
        for mesh in heads:
            self._add_head(exposure, mesh)
        return exposure

    def _add_arm(
        self, exposure: Exposure, arm: Arm, mesh: Mesh, cards: list[Mesh], joints: np.ndarray, ends: np.ndarray
    ) -> None:
        camera, light = self.camera, self.room.light
        pixels = camera.project(np.vstack([each.points for each in (mesh, *cards)]))
        exposure.held.extend(zip(arm.held, [camera.project(corners_of(card)) for card in cards], strict=True))
        starts, ways = camera.project(joints), camera.project(ends) - camera.project(joints)
        blur = min(float(np.linalg.norm(ways[:-1], axis=1).max()), 150)
        slack = 40 * self._scale  # No edge of a mesh is longer than this.
        near = pixels[((pixels > -slack) & (pixels < np.add(camera.size, slack))).all(1)]
        if not len(near) or not (window := gl.window_around(near, camera.size, 2 + blur / 2)):
            return

        def self_shaded(part: Mesh) -> Mesh:
            shares = unshaded(part, joints, light.lamp, light.lamp_size)
            return replace(part, attributes=part.attributes | {"unshaded": shares})

        self._begin(window, moderngl.DEPTH_TEST | moderngl.CULL_FACE, clear=(0, 0, 0))
        self._program("skin", is_moving=True).draw(self_shaded(mesh), _pores())
        self._begin(window, moderngl.DEPTH_TEST | moderngl.BLEND, writes_depth=False)
        for placed, card in zip(arm.held, cards, strict=True):
            self._program("card", is_moving=True).draw(self_shaded(card), self._face(placed))
        layer = gl.read(self._target, window)
        solid = cv2.compare(cv2.extractChannel(layer, 3), 127, cv2.CMP_GT)  # type: ignore[call-overload]
        skin = cv2.extractChannel(gl.read(self._target, window, 1), 0) if cards else solid
        cv2.copyTo(cv2.threshold(skin, 127, 255, cv2.THRESH_BINARY)[1], solid, exposure.hands[window])
        exposure.hidden[window] |= solid
        origin = (window[1].start, window[0].start)
        _lay_over(exposure.light[window], _smeared(layer, starts - origin, ways, blur))

    def _add_head(self, exposure: Exposure, mesh: Mesh) -> None:
        blur = 2 * round(3 * self._scale) + 1  # The head is too near to be in focus.
        if window := gl.window_around(self.camera.project(mesh.points), self.camera.size, blur):
            self._begin(window, moderngl.DEPTH_TEST | moderngl.CULL_FACE, clear=(0, 0, 0))
            self._program("thing", is_moving=True, roughness=0.25, gloss=0.7).draw(mesh, _white())
            layer = cv2.blur(gl.read(self._target, window), (blur, blur))
            solid = layer[..., 3] > 127
            exposure.hands[window][solid], exposure.hidden[window][solid] = 0, 255
            _lay_over(exposure.light[window], layer)

    def _furnished(self, rng: np.random.Generator) -> list[np.ndarray]:
        """Return the bare table's two pictures. Its top is made only where it shows, and only as fine as that needs."""
        room, (width, height) = self.room, self.camera.size
        frame = np.array([(0, 0), (width, 0), (0, height), (width, height)])
        seen = (project(np.linalg.inv(self.camera.view), frame) * (1, -1) * CARD_WIDTH).clip(-TABLE_REACH, TABLE_REACH)
        low, high = seen.min(0) - 5, seen.max(0) + 5
        scale = min(self._scale, np.sqrt(1.5 * width * height / np.prod(high - low)))
        columns, rows = ((high - low) * scale).astype(int).tolist()
        top = gl.texture(tabletop(rng, room.top, (columns, rows), scale), repeats=True)
        self._begin(self._whole, moderngl.DEPTH_TEST, clear=FLOOR)
        gloss = 0.6 * (room.top in (*WOODS, "wood"))
        self._program("thing", is_moving=False, roughness=0.17, gloss=gloss).draw(
            props.table(room.edge, low, high), top
        )
        for mesh in room.surroundings:
            self._program("thing", is_moving=False, roughness=0.3, gloss=0).draw(mesh, _white())
        if room.mug:
            self._add_mug(props.mug(rng, to_space(*room.mug)))
        return [gl.read(self._target, self._whole, number) for number in range(2)]

    def _add_mug(self, parts: list[Mesh]) -> None:
        lit, shaded = (cv2.cvtColor(gl.read(self._target, self._whole, i), cv2.COLOR_BGRA2BGR) for i in range(2))
        for layer, picture in zip(self._target.color_attachments, (lit, shaded), strict=True):
            darkened = cv2.cvtColor(self._shadows.darken(picture, shaded, parts), cv2.COLOR_BGR2BGRA)
            layer.write(darkened)  # type: ignore[union-attr]
        self._begin(self._whole, moderngl.DEPTH_TEST)
        for mesh in parts:
            self._program("thing", is_moving=False, roughness=0.06, gloss=1).draw(mesh, _white())

    def _begin(
        self, window: gl.Window, flags: int, clear: tuple[float, float, float] | None = None, writes_depth: bool = True
    ) -> None:
        self._target.scissor, self._target.depth_mask = gl.viewport(window), writes_depth
        self._target.use()
        if clear:
            self._target.clear(*clear, viewport=gl.viewport(window))
        gl.context().enable_only(flags)
        gl.context().front_face = "ccw" if self.camera.is_mirrored else "cw"

    def _program(self, name: str, **uniforms: float) -> gl.Program:
        program = gl.program(name)
        program.set(**self._uniforms | uniforms)
        return program

    def _shaped(self, placed: Placed) -> tuple[Mesh, np.ndarray]:
        mesh = self._shapes.lying(placed)
        return mesh, self.camera.project(corners_of(mesh))

    def _face(self, placed: Placed) -> moderngl.Texture:
        if placed.picture is not None:
            return self._texture(placed.picture)
        assert placed.card is not None
        if placed.card not in self._faces:
            face = self.deck.face(placed.card)
            self._faces[placed.card] = self._texture(cv2.flip(face, -1) if self._is_upside_down[placed.card] else face)
        return self._faces[placed.card]

    def _texture(self, face: np.ndarray) -> moderngl.Texture:
        zoom = min(1, FACE_OVERSAMPLE * self._scale * CARD_WIDTH / WIDTH)
        return gl.texture(cv2.resize(face, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))


@cache
def _white() -> moderngl.Texture:
    return gl.texture(np.full((4, 4, 3), 255, np.uint8))


@cache
def _pores() -> moderngl.Texture:
    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 3, (256, 256, 3)), (0, 0), 1.3)
    texture = gl.texture((128 + 45 * noise).clip(0, 255).astype(np.uint8), repeats=True)
    texture.filter = moderngl.NEAREST, moderngl.NEAREST
    return texture


def _shrunk(card: Mesh) -> Mesh:
    """Return the card without the skirt in which its contact shadow is drawn."""
    return replace(card, points=0.12 * card.points.mean(0) + 0.88 * card.points)


def _smeared(layer: np.ndarray, starts: np.ndarray, ways: np.ndarray, blur: float) -> np.ndarray:
    """Return the layer blurred by the affine flow that best moves these (n, 2) pixels along their ways.

    Each pass lays the layer over a copy of itself, and so doubles the number of instants that it shows.
    """
    passes = int(np.clip(np.ceil(np.log2(blur / 2 + 1e-9)), 0, 4))
    flow = np.linalg.lstsq(np.c_[starts, np.ones(len(starts))], ways, rcond=None)[0].T

    def moved(share: float) -> np.ndarray:
        warp, size = np.eye(2, 3) + share * flow, layer.shape[1::-1]
        return cv2.warpAffine(layer, warp, size, flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)

    for number in range(passes):
        # The first pass moves both copies, so that the blur is centred on the arm.
        first = moved(-0.5 + 0.5 ** (passes + 1)) if number == 0 else layer
        second = moved(0.5 ** (passes + 1)) if number == 0 else moved(0.5 ** (number + 1))
        layer = cv2.addWeighted(first, 0.5, second, 0.5, 0)
    return layer


def _lay_over(picture: np.ndarray, layer: np.ndarray) -> None:
    """Paint a layer, whose colours are multiplied by their cover, onto a picture of the same size."""
    clear = cv2.cvtColor(255 - cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2BGR)
    cv2.add(cv2.multiply(picture, clear, scale=1 / 255), cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), picture)
