"""Axes with ticks for what is in sight, and scale bars."""

import math
from collections.abc import Sequence

import numpy as np

from clansqt.model.arrays import Colour
from clansqt.scene.layers import Axis, Lines, segments
from clansqt.scene.projection import Box, Projection
from clansqt.scene.text import Overlay, Typesetter
from clansqt.scene.theme import ink

_TICK = 4


def round_step(least: float) -> float:
    """The smallest of 1, 2 or 5 times a power of ten that reaches `least`."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def inside_axes(frame: Box, typesetter: Typesetter) -> Box:
    line = typesetter.font.height
    return Box(frame.left + 5.2 * line, frame.top + 10, frame.right - 16, frame.bottom - 3 * line - 4)


def set_axes(
    axes: tuple[Axis, Axis], projection: Projection, typesetter: Typesetter, under: Overlay, over: Overlay
) -> None:
    area, line = projection.area, typesetter.font.height
    small = typesetter.using(typesetter.font.smaller())
    grid, frame = [], [(area.left, area.top, area.left, area.bottom), (area.left, area.bottom, *area[2:])]
    for value, x in _ticks(projection, 0, 6.5 * typesetter.font.size):
        grid.append((x, area.top, x, area.bottom))
        frame.append((x, area.bottom, x, area.bottom + _TICK))
        over.texts.append(small.at(axes[0].text(value), x, area.bottom + _TICK + 0.6 * line, ink(0.8), align=0.5))
    for value, y in _ticks(projection, 1, 4 * typesetter.font.size):
        grid.append((area.left, y, area.right, y))
        frame.append((area.left - _TICK, y, area.left, y))
        over.texts.append(small.at(axes[1].text(value), area.left - _TICK - 3, y, ink(0.8), align=1))
    under.layers.append(pixel_lines(grid, ink(0.07)))
    over.layers.append(pixel_lines(frame, ink(0.6)))
    x, y = area.middle.tolist()
    across, upright = typesetter.cut(axes[0].title, area.width), typesetter.cut(axes[1].title, area.height)
    over.texts.append(typesetter.at(across, x, area.bottom + 2.2 * line, ink(), align=0.5))
    over.texts.append(typesetter.at(upright, area.left - 4.3 * line, y, ink(), align=0.5, degrees=-90))


def set_scale_bar(projection: Projection, y: float, typesetter: Typesetter, overlay: Overlay) -> None:
    pixels_a_unit = abs(float(projection.scale[0]))
    length = round_step(45 / pixels_a_unit)
    left = projection.area.left + 12
    right = left + length * pixels_a_unit
    strokes = [(left, y, right, y), (left, y - 3, left, y + 3), (right, y - 3, right, y + 3)]
    overlay.layers.append(pixel_lines(strokes, ink(0.8)))
    overlay.texts.append(typesetter.at(f"{length:g}", right + 6, y, ink(0.8)))


def pixel_lines(strokes: Sequence[tuple[float, ...]], colour: Colour) -> Lines:
    ends = np.array(strokes, dtype=float).reshape(-1, 4)
    return Lines(*segments(ends[:, :2], ends[:, 2:]), colour)


def _ticks(projection: Projection, axis: int, least_pixels: float) -> list[tuple[float, float]]:
    """Round values, each with its pixel."""
    scale, offset = projection.matrix[axis, axis], projection.matrix[axis, 3]
    low, high = sorted((edge - offset) / scale for edge in projection.area[axis::2])
    # A short axis has closer ticks, since one alone would give no scale.
    usual = least_pixels / abs(scale)
    step = round_step(max(min(usual, (high - low) / 4), usual / 2))
    values = [float(f"{count * step:.12g}") for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, float(value * scale + offset)) for value in values]
