"""The process's one OpenGL context, and drawing meshes with it. What is no longer referred to is freed."""

from functools import cache
from pathlib import Path
from typing import Any

import moderngl
import numpy as np

from .geometry import Mesh

SHADERS = Path(__file__).parent / "shaders"
Window = tuple[slice, slice]  # the rows and the columns of a part of a picture


@cache
def context() -> moderngl.Context:
    settings: dict[str, Any] = {"backend": "egl"}
    made = moderngl.create_standalone_context(**settings)
    made.gc_mode = "auto"
    made.blend_func = moderngl.ONE, moderngl.ONE_MINUS_SRC_ALPHA
    return made


class Program:
    """A pair of shaders, with buffers that every mesh passes through."""

    def __init__(self, vertex: list[str], fragment: list[str]) -> None:
        """Each shader is joined from the files of those names."""
        gl = context()
        vertex_source, fragment_source = (
            "#version 330\n" + "".join((SHADERS / f"{name}.glsl").read_text() for name in names)
            for names in (vertex, fragment)
        )
        self._program = gl.program(vertex_source, fragment_source)
        members = {name: self._program[name] for name in self._program}
        self._widths = {name: each.dimension for name, each in members.items() if isinstance(each, moderngl.Attribute)}
        self._buffers, self._faces = {name: gl.buffer(reserve=64) for name in self._widths}, gl.buffer(reserve=64)
        layout = [(buffer, f"{self._widths[name]}f", name) for name, buffer in self._buffers.items()]
        self._array = gl.vertex_array(self._program, layout, self._faces)

    def set(self, **uniforms: Any) -> None:
        """Set those of the uniforms that the shaders use."""
        for name, value in uniforms.items():
            uniform: Any = self._program.get(name, None)
            if uniform is not None:
                uniform.write(np.asarray(value, "i4" if uniform.fmt[-1] == "i" else "f4").tobytes())

    def draw(self, mesh: Mesh, picture: moderngl.Texture | None = None) -> None:
        """Draw the mesh. An attribute that it lacks is 1."""
        attributes = mesh.attributes | {"point": mesh.points}
        for name, buffer in self._buffers.items():
            ones = np.ones((len(mesh.points), self._widths[name]), "f4")
            _fill(buffer, np.ascontiguousarray(attributes.get(name, ones), "f4"))
        _fill(self._faces, np.ascontiguousarray(mesh.faces, "i4"))
        if picture:
            picture.use(0)
        self._array.render(vertices=mesh.faces.size)


@cache
def program(name: str) -> Program:
    """Return the program `height`, or that of a surface: `thing`, `card` or `skin`."""
    return Program(["height.vert"], [name]) if name == "height" else Program(["surface.vert"], ["light", name])


def texture(picture: np.ndarray, repeats: bool = False) -> moderngl.Texture:
    made = context().texture(picture.shape[1::-1], 3, np.ascontiguousarray(picture))
    made.repeat_x = made.repeat_y = repeats
    return made


def framebuffer(size: tuple[int, int], layers: int) -> moderngl.Framebuffer:
    gl = context()
    return gl.framebuffer([gl.texture(size, 4) for _ in range(layers)], gl.depth_renderbuffer(size))


def viewport(window: Window) -> tuple[int, int, int, int]:
    rows, columns = window
    return columns.start, rows.start, columns.stop - columns.start, rows.stop - rows.start


def read(source: moderngl.Framebuffer, window: Window, layer: int = 0) -> np.ndarray:
    """Return (rows, columns, 4) a part of one layer."""
    area = viewport(window)
    pixels = np.empty((area[3], area[2], 4), np.uint8)
    source.read_into(pixels, area, components=4, attachment=layer)
    return pixels


def window_around(pixels: np.ndarray, size: tuple[int, int], margin: float = 2) -> Window | None:
    """Return the part of a picture within `margin` of the box around these (n, 2) pixels, if there is one."""
    left, top = np.clip(pixels.min(0) - margin, 0, size).astype(int).tolist()
    right, foot = np.clip(pixels.max(0) + margin + 1, 0, size).astype(int).tolist()
    return np.s_[top:foot, left:right] if left < right and top < foot else None


def _fill(buffer: moderngl.Buffer, values: np.ndarray) -> None:
    buffer.orphan(values.nbytes)
    buffer.write(values)
