"""The OpenGL painter: lines and markers, from buffers that are sent only when their arrays change."""

import ctypes
import weakref
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.error import Error
from OpenGL.GL.shaders import compileProgram, compileShader
from PySide6.QtGui import QImage

from clansqt.core.progress import report
from clansqt.model.arrays import Rows
from clansqt.render import shaders
from clansqt.render.detail import Detail
from clansqt.render.gl_context import GlContext, GlUnusable
from clansqt.render.painter import new_image
from clansqt.scene.layers import Layer, Lines, Markers, Points
from clansqt.scene.projection import Projection
from clansqt.scene.shapes import OUTLINES, REACH, distance_field
from clansqt.scene.shot import Shot
from clansqt.scene.theme import Theme

_STAGES = {"vertex": GL.GL_VERTEX_SHADER, "geometry": GL.GL_GEOMETRY_SHADER, "fragment": GL.GL_FRAGMENT_SHADER}
_POSITION, _FILL, _RIM, _SIZE, _SHAPE = range(5)
_FIELD_SAMPLES, _FIELD_REACH = 96, 1.6
_GUARD = 128
"""Pixels around the image that are not clipped, since a point vanishes as soon as its centre is."""
_LINES_A_SLICE = 10_000
"""Between slices, a frame that is no longer wanted can be given up."""


class GlPainter:
    """A `Rasteriser`. Raises GlUnusable if the driver fails."""

    def __init__(self, context: GlContext):
        self._context = context
        self._buffers: dict[tuple[int, Hashable], tuple[weakref.ref[Any], int]] = {}
        self._programs: dict[int, int] = {}
        self._size = (0, 0)
        self._has_outlines = False
        self.bytes_sent = 0

    def __call__(
        self, layers: Sequence[Layer], pane: Projection, shot: Shot, density: float, detail: Detail
    ) -> list[QImage]:
        image = new_image(pane.area.width, pane.area.height, density)
        size = image.width(), image.height()
        across, down = pane.matrix * density
        across[3] += _GUARD - pane.area.left * density
        down[3] += _GUARD - pane.area.top * density
        common = {
            "across": across,
            "down": down,
            "viewport": np.add(size, 2 * _GUARD),
            "sharpness": 1 if shot.scene.style.antialias else 1000,
        }
        try:
            with self._context:
                self._begin(size)
                for layer in layers:
                    if isinstance(layer, Lines):
                        self._draw_lines(layer, shot.theme, density, detail, common)
                    elif isinstance(layer, Markers) and len(layer.positions):
                        chosen = detail.markers(layer, pane) if detail.most_markers else None
                        self._draw_markers(layer, shot.theme, density, chosen, common)
                pixels: Any = np.frombuffer(image.bits(), dtype=np.uint8)
                GL.glReadPixels(0, 0, *size, GL.GL_BGRA, GL.GL_UNSIGNED_BYTE, pixels)
        except (Error, RuntimeError) as error:
            raise GlUnusable(str(error)) from error
        return [image]

    def _begin(self, size: tuple[int, int]) -> None:
        if self._size == (0, 0):
            GL.glBindVertexArray(GL.glGenVertexArrays(1))
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, GL.glGenFramebuffers(1))
            target = GL.glGenRenderbuffers(1)
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, target)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_RENDERBUFFER, target)
            GL.glEnable(GL.GL_BLEND)
            GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
            GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
        if size != self._size:
            GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_RGBA8, *size)
            self._size = size
        GL.glViewport(-_GUARD, -_GUARD, size[0] + 2 * _GUARD, size[1] + 2 * _GUARD)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        for key in [key for key, (array, _) in self._buffers.items() if array() is None]:
            GL.glDeleteBuffers(1, [self._buffers.pop(key)[1]])

    def _use(self, sources: dict[str, str], uniforms: dict[str, Any]) -> None:
        if id(sources) not in self._programs:
            stages = (compileShader(text, _STAGES[stage]) for stage, text in sources.items())
            self._programs[id(sources)] = compileProgram(*stages, validate=False)
        program = self._programs[id(sources)]
        GL.glUseProgram(program)
        for name, value in uniforms.items():
            values = np.ravel(value).tolist()
            getattr(GL, f"glUniform{len(values)}f")(GL.glGetUniformLocation(program, name), *values)

    def _bind(self, target: int, array: np.ndarray, use: Hashable, convert: Callable[[Any], np.ndarray]) -> None:
        """A buffer lasts as long as the array that it was made from."""
        key = id(array), use
        # A new array may have the id of one that has gone.
        source, buffer = self._buffers.get(key) or (lambda: None, GL.glGenBuffers(1))
        GL.glBindBuffer(target, buffer)
        if source() is not array:
            self._buffers[key] = weakref.ref(array), buffer
            data = np.ascontiguousarray(convert(array))
            GL.glBufferData(target, data.nbytes, data, GL.GL_STATIC_DRAW)
            self.bytes_sent += data.nbytes

    def _feed_numbers(self, slot: int, values: Points | np.ndarray | float) -> None:
        if not isinstance(values, np.ndarray) or not values.ndim:
            GL.glDisableVertexAttribArray(slot)
            GL.glVertexAttrib1f(slot, float(values))
            return
        width = values.size // len(values)
        self._bind(GL.GL_ARRAY_BUFFER, values, "numbers", lambda array: array.astype(np.float32, copy=False))
        GL.glEnableVertexAttribArray(slot)
        GL.glVertexAttribPointer(slot, width, GL.GL_FLOAT, False, 0, None)

    def _feed_colours(self, slot: int, colours: Any, theme: Theme, convert: Callable[[Any], np.ndarray]) -> None:
        if np.ndim(colours) == 1:
            GL.glDisableVertexAttribArray(slot)
            GL.glVertexAttrib4f(slot, *convert(colours) / 255)
            return
        self._bind(GL.GL_ARRAY_BUFFER, colours, (theme, slot), convert)
        GL.glEnableVertexAttribArray(slot)
        GL.glVertexAttribPointer(slot, 4, GL.GL_UNSIGNED_BYTE, True, 0, None)

    def _draw_lines(self, layer: Lines, theme: Theme, density: float, detail: Detail, common: dict[str, Any]) -> None:
        if not (count := detail.count(layer)):
            return
        width = layer.width * density
        as_bands = detail.smooth_lines or not layer.thinnable
        opacity = detail.opacity(layer, min(width, 1) if as_bands else width)
        half_width = max(width, 1) / 2
        own = {
            "colour": np.append(theme.resolved(layer.colour)[:3] / 255, 1) * opacity,
            "half_width": half_width,
            "overhang": 0 if layer.thinnable else half_width,
        }
        self._use(shaders.BANDS if as_bands else shaders.HAIRLINES, common | own)
        for slot in (_FILL, _RIM, _SIZE, _SHAPE):
            GL.glDisableVertexAttribArray(slot)
        self._feed_numbers(_POSITION, layer.positions)
        self._bind(GL.GL_ELEMENT_ARRAY_BUFFER, layer.ends, "ends", lambda ends: ends.astype(np.int32, copy=False))
        for start in range(0, count, _LINES_A_SLICE):
            report("Drawing")
            lines = min(_LINES_A_SLICE, count - start)
            GL.glDrawElements(GL.GL_LINES, 2 * lines, GL.GL_UNSIGNED_INT, ctypes.c_void_p(8 * start))
            if lines == _LINES_A_SLICE:
                GL.glFinish()

    def _draw_markers(
        self, layer: Markers, theme: Theme, density: float, chosen: Rows | None, common: dict[str, Any]
    ) -> None:
        shaped = bool(np.any(layer.shapes))
        if shaped and not self._has_outlines:
            _send_outlines()
            self._has_outlines = True
        own = {
            "density": density * layer.scale,
            "half_rim": layer.outline_width * density / 2,
            "reach": REACH,
            "field_reach": _FIELD_REACH,
        }
        self._use(shaders.SHAPED if shaped else shaders.DISCS, common | own)
        self._feed_numbers(_POSITION, layer.positions)
        self._feed_numbers(_SIZE, layer.sizes)
        self._feed_numbers(_SHAPE, layer.shapes if shaped else 0)
        self._feed_colours(_FILL, layer.colours, theme, theme.resolved)
        rims = layer.colours if layer.outlines is None else layer.outlines
        self._feed_colours(_RIM, rims, theme, lambda _: theme.rims(layer.colours, layer.outlines))
        if chosen is None:
            GL.glDrawArrays(GL.GL_POINTS, 0, len(layer.positions))
        elif len(chosen):
            self._bind(GL.GL_ELEMENT_ARRAY_BUFFER, chosen, "chosen", np.asarray)
            GL.glDrawElements(GL.GL_POINTS, len(chosen), GL.GL_UNSIGNED_INT, None)


@cache
def _outline_fields() -> Any:
    return np.array([distance_field(each, _FIELD_REACH, _FIELD_SAMPLES) for each in OUTLINES], dtype=np.float32)


def _send_outlines() -> None:
    fields, texture = _outline_fields(), GL.GL_TEXTURE_2D_ARRAY
    GL.glBindTexture(texture, GL.glGenTextures(1))
    size = _FIELD_SAMPLES
    GL.glTexImage3D(texture, 0, GL.GL_R16F, size, size, len(fields), 0, GL.GL_RED, GL.GL_FLOAT, fields)
    GL.glTexParameteri(texture, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
    for wrap in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
        GL.glTexParameteri(texture, wrap, GL.GL_CLAMP_TO_EDGE)
