"""Crowded edges as a picture of their density, the same on screen and in figures.

Blending many faint lines rounds their colour away and fills a bundle with one flat shade. So the lines
are summed as floats, and each pixel's sum is then turned into an opacity.
"""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.arrays import Rows
from clansqt.scene.layers import Haze
from clansqt.scene.projection import Projection
from clansqt.scene.shot import Shot

_EDGES_A_SLICE = 1 << 15
"""Between slices, a frame that is no longer wanted can be given up."""
_DROPPED_BITS = 17
"""The rest of a float's bits index the table of colours, in steps of 1%."""


def draw_haze(image: QImage, layer: Haze, pane: Projection, shot: Shot, step: int) -> None:
    """Every `step`th edge, into a transparent image that covers the pane."""
    density, colours = image.devicePixelRatio(), np.frombuffer(image.bits(), dtype=np.uint32)
    corner = np.array(pane.area[:2], dtype=np.float32)
    pixels = (np.column_stack(pane.pixels(layer.positions)).astype(np.float32, copy=False) - corner) * density
    # A full share would make the few long edges flash in motion.
    weight = step**0.85 / 255
    sums, count = colours.view(np.float32), len(layer.first)
    for start in range(0, count, _EDGES_A_SLICE * step):
        report("Drawing edges", start, count)
        _add_lines(
            sums, image.width(), image.height(), pixels, layer.first, layer.second, layer.opacities,
            start, min(start + _EDGES_A_SLICE * step, count), step, layer.width * density, weight,
            shot.scene.style.antialias,
        )  # fmt: skip
    _look_up(colours, _colour_table(layer, shot))


def _colour_table(layer: Haze, shot: Shot) -> NDArray[np.uint32]:
    """Premultiplied ARGB for every finite sum."""
    sums = (np.arange(0x7F000000 >> _DROPPED_BITS, dtype=np.uint32) << _DROPPED_BITS).view(np.float32)
    red, green, blue, most = shot.theme.resolved(layer.colour).tolist()
    channels = np.outer(layer.opacity_of(sums.astype(float)) * most / 255, [blue, green, red, 255])
    return np.rint(channels).astype(np.uint8).view("<u4").ravel()


@kernel()
def _look_up(values: NDArray[np.uint32], table: NDArray[np.uint32]) -> None:
    for place in range(len(values)):
        values[place] = table[min(np.int64(values[place]) >> _DROPPED_BITS, len(table) - 1)]


@kernel()
def _add_lines(
    sums: NDArray[np.float32],
    width: int,
    height: int,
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
    """Xiaolin Wu's lines, of any width: u runs along a line's longer axis, and v across it."""
    for edge in range(start, stop, step):
        u0, v0 = np.float64(pixels[first[edge], 0]), np.float64(pixels[first[edge], 1])
        u1, v1 = np.float64(pixels[second[edge], 0]), np.float64(pixels[second[edge], 1])
        u_size, v_size, u_stride, v_stride = width, height, 1, width
        if abs(u1 - u0) < abs(v1 - v0):
            u0, v0, u1, v1 = v0, u0, v1, u1
            u_size, v_size, u_stride, v_stride = height, width, width, 1
        low, high = max(min(u0, u1), 0.0), min(max(u0, u1), float(u_size))
        slope = (v1 - v0) / (u1 - u0)
        # This also turns away lines of no length, and positions that are not finite.
        if not (low < high and abs(slope) <= 1 and abs(u1 - u0) < np.inf):
            continue
        if max(v0, v1) < -line_width or min(v0, v1) > v_size + line_width:
            continue
        thickness = line_width * math.sqrt(1 + slope * slope)
        span = max(1, int(thickness + 0.5))
        amount = opacities[edge] * weight * thickness / span
        # Shifted to be positive, where truncating rounds down.
        origin = v0 + (0.5 - u0) * slope + span / 2 + 1
        for u in range(int(low + 0.5), int(high + 0.5)):
            place = origin + u * slope
            if not 1 <= place < v_size + span + 1:
                continue
            last = int(place)
            part = place - last if smooth else np.rint(place - last)
            top = last - 1 - span
            if top >= 0:
                sums[np.uint64(u * u_stride + top * v_stride)] += amount * (1 - part)
            for v in range(max(top + 1, 0), min(top + span, v_size)):
                sums[np.uint64(u * u_stride + v * v_stride)] += amount
            if top + span < v_size:
                sums[np.uint64(u * u_stride + (top + span) * v_stride)] += amount * part
