"""Crowded edges as a picture of their density, the same on screen and in figures.

Blending many faint lines rounds their colour away and fills a bundle with one flat shade. So the lines
are summed as floats, and each pixel's sum is then turned into an opacity.
"""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from clansqt.core.kernels import kernel
from clansqt.core.progress import core_count, in_blocks, report, watched
from clansqt.model.arrays import Rows
from clansqt.scene.layers import Haze
from clansqt.scene.projection import Projection
from clansqt.scene.shot import Shot

_EDGES_A_SLICE = 1 << 18
"""Between slices, a frame that is no longer wanted can be given up."""
_MOST_BANDS = 8
_FRACTION_BITS = 24
_ONE = 1 << _FRACTION_BITS
_FARTHEST = 1e10
_DROPPED_BITS = 17
"""The rest of a float's bits index the table of colours, in steps of 1%."""


def draw_haze(image: QImage, layer: Haze, pane: Projection, shot: Shot, step: int) -> None:
    """Every `step`th edge, into a transparent image that covers the pane."""
    density, colours = image.devicePixelRatio(), np.frombuffer(image.bits(), dtype=np.uint32)
    corner = np.array(pane.area[:2], dtype=np.float32)
    pixels = (np.column_stack(pane.pixels(layer.positions)).astype(np.float32, copy=False) - corner) * density
    # A full share would make the few long edges flash in motion.
    weight, table = step**0.85 / 255, _colour_table(layer, shot)
    sums, count = colours.view(np.float32).reshape(image.height(), -1), len(layer.first)

    def add_band(start: int, top: int, bottom: int) -> None:
        _add_lines(
            sums[top:bottom], top, pixels, layer.first, layer.second, layer.opacities,
            start, min(start + _EDGES_A_SLICE * step, count), step, layer.width * density, weight,
            shot.scene.style.antialias,
        )  # fmt: skip

    # Each core has its own rows, so that none waits for another.
    band = math.ceil(len(sums) / min(core_count(), _MOST_BANDS))
    for start in range(0, count, _EDGES_A_SLICE * step):
        report("Drawing edges", start, count)
        with watched(None):
            list(in_blocks("", len(sums), band, partial(add_band, start)))
    _look_up(colours, table)


def _colour_table(layer: Haze, shot: Shot) -> NDArray[np.uint32]:
    """Premultiplied ARGB for any bits: sums are never negative, and those past a float's range count as its most."""
    bits = np.arange(1 << 32 - _DROPPED_BITS, dtype=np.uint32) << _DROPPED_BITS
    sums = np.minimum(bits, 0x7E000000).view(np.float32)
    red, green, blue, most = shot.theme.resolved(layer.colour).tolist()
    channels = np.outer(layer.opacity_of(sums.astype(float)) * most / 255, [blue, green, red, 255])
    return np.rint(channels).astype(np.uint8).view("<u4").ravel()


@kernel()
def _look_up(values: NDArray[np.uint32], table: NDArray[np.uint32]) -> None:
    for place in range(len(values)):
        values[place] = table[values[place] >> _DROPPED_BITS]


@kernel()
def _add_lines(
    sums: NDArray[np.float32],
    top: int,
    pixels: NDArray[np.float32],
    first: Rows,
    second: Rows,
    opacities: NDArray[np.uint8],
    start: int,
    stop: int,
    step: int,
    line_width: float,
    weight: float,
    smooth: bool,
) -> None:
    """Xiaolin Wu's lines, of any width, into the rows from `top` on.

    u runs along a line's longer axis, and v across it.
    """
    height, width = sums.shape
    flat = sums.reshape(-1)
    for edge in range(start, stop, step):
        if not opacities[edge]:
            continue
        one, other = np.uint32(first[edge]), np.uint32(second[edge])
        u0, v0 = np.float64(pixels[one, 0]), np.float64(pixels[one, 1]) - top
        u1, v1 = np.float64(pixels[other, 0]), np.float64(pixels[other, 1]) - top
        if max(v0, v1) < -line_width - 1 or min(v0, v1) > height + line_width + 1:
            continue
        u_size, v_size, u_stride, v_stride = width, height, 1, width
        if abs(u1 - u0) < abs(v1 - v0):
            u0, v0, u1, v1 = v0, u0, v1, u1
            u_size, v_size, u_stride, v_stride = height, width, width, 1
        slope = (v1 - v0) / (u1 - u0)
        # This turns away lines of no length, and positions that are not finite.
        if not (abs(slope) <= 1 and abs(u1 - u0) < _FARTHEST and abs(u0) + abs(v0) < _FARTHEST):
            continue
        thickness = line_width * math.sqrt(1 + slope * slope)
        span = max(1, int(thickness + 0.5))
        amount = np.float32(opacities[edge] * weight * thickness / span)
        origin = v0 + (0.5 - u0) * slope - span / 2
        low, high = max(min(u0, u1), 0.0), min(max(u0, u1), u_size)
        if slope != 0:
            enters, leaves = (-span - 1 - origin) / slope, (v_size + 1 - origin) / slope
            low, high = max(low, min(enters, leaves) - 1), min(high, max(enters, leaves) + 1)
        if not low < high:
            continue
        begin = int(low + 0.5)
        place, rise = int((origin + begin * slope) * _ONE), int(slope * _ONE)
        place, parts = (place, _ONE - 1) if smooth else (place + _ONE // 2, 0)
        for u in range(begin, int(high + 0.5)):
            v, last = place >> _FRACTION_BITS, amount * np.float32(place & parts) * np.float32(1 / _ONE)
            place += rise
            at = u * u_stride + v * v_stride
            if span == 1 and 0 <= v < v_size - 1:
                flat[np.uint64(at)] += amount - last
                flat[np.uint64(at + v_stride)] += last
                continue
            for across in range(max(0, -v), min(span + 1, v_size - v)):
                share = amount - last if across == 0 else last if across == span else amount
                flat[np.uint64(at + across * v_stride)] += share
