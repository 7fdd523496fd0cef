"""Markers through QPainter: as outlines, or, where an image gets many, as copies of a few small pictures."""

import math
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from clansqt.core.progress import report
from clansqt.model.arrays import Floats, Rows
from clansqt.scene.layers import Markers
from clansqt.scene.projection import Projection
from clansqt.scene.shapes import OUTLINES, REACH
from clansqt.scene.theme import Colours, Theme

_STAMPED_FROM = 2000
_WIDEST_STAMP = 80
_PHASES = 4
"""Stamps are placed and sized in this many steps a pixel."""
_MARKERS_A_BLOCK = 2000


Look = tuple[int, float, int, int]
"""Shape and size, and fill and rim as ARGB."""


def draw_markers(painter: QPainter, layer: Markers, chosen: Rows, pane: Projection, theme: Theme) -> None:
    count = len(layer.positions)
    x, y = (each.astype(float) for each in pane.pixels(layer.positions[chosen]))
    sizes = np.broadcast_to(layer.sizes, count)[chosen] * layer.scale
    fills = np.broadcast_to(layer.colours, (count, 4))[chosen]
    outlines = None if layer.outlines is None else np.broadcast_to(layer.outlines, (count, 4))[chosen]
    shapes, colours = np.broadcast_to(layer.shapes, count)[chosen], (theme.resolved(fills), theme.rims(fills, outlines))

    to_device, to_world = painter.deviceTransform(), painter.worldTransform()
    zoom, draw = to_device.m11(), partial(_draw_outlines, painter, layer.outline_width)
    is_small = zoom * sizes.max(initial=0) <= _WIDEST_STAMP
    if isinstance(painter.device(), QImage) and len(chosen) >= _STAMPED_FROM and is_small:
        painter.setWorldTransform(to_device.inverted()[0] * to_world)
        x, y, sizes = x * zoom + to_device.dx(), y * zoom + to_device.dy(), np.rint(sizes * zoom * _PHASES) / _PHASES
        draw = partial(_draw_stamps, painter, layer.outline_width * zoom)
    columns = shapes, sizes, *map(_argb, colours)
    for start in range(0, len(chosen), _MARKERS_A_BLOCK):
        report("Drawing points", start, len(chosen))
        block = slice(start, start + _MARKERS_A_BLOCK)
        draw(x[block], y[block], list(zip(*(each[block].tolist() for each in columns), strict=True)))
    painter.setWorldTransform(to_world)


def polygon(corners: Floats) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in corners.tolist()])


def _argb(colours: Colours) -> np.ndarray:
    return colours.take([2, 1, 0, 3], axis=1).view("<u4")[:, 0]


def _draw_outlines(painter: QPainter, rim_width: float, x: Floats, y: Floats, looks: list[Look]) -> None:
    last = None
    for centre, look in zip(map(QPointF, x.tolist(), y.tolist()), looks, strict=True):
        if look != last:
            draw, last = _prepared(painter, rim_width, look), look
        draw(centre)


def _prepared(painter: QPainter, rim_width: float, look: Look) -> Callable[[QPointF], None]:
    shape, size, fill, rim = look
    pen = QPen(QColor.fromRgba(rim), rim_width, j=Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen if rim_width else QPen(Qt.PenStyle.NoPen))
    painter.setBrush(QColor.fromRgba(fill))
    radius = size / 2
    if shape == 0:
        return lambda centre: painter.drawEllipse(centre, radius, radius)
    outline = polygon(OUTLINES[shape] * radius)
    return lambda centre: painter.drawPolygon(outline.translated(centre))


def _draw_stamps(painter: QPainter, rim_width: float, x: Floats, y: Floats, looks: list[Look]) -> None:
    smooth = painter.testRenderHint(QPainter.RenderHint.Antialiasing)
    (columns, across), (lines, down) = (np.divmod(np.rint(each * _PHASES).astype(int), _PHASES) for each in (x, y))
    phases = (across + _PHASES * down).tolist()
    for column, line, phase, look in zip(columns.tolist(), lines.tolist(), phases, looks, strict=True):
        stamp, reach = _stamp(look, rim_width, phase, smooth)
        painter.drawImage(QPointF(column - reach, line - reach), stamp)


@lru_cache(maxsize=8192)
def _stamp(look: Look, rim_width: float, phase: int, smooth: bool) -> tuple[QImage, int]:
    """The picture, and the whole pixels from its corner to the marker's centre."""
    shape, size, *_ = look
    reach = math.ceil((size * (REACH if shape else 1) + rim_width) / 2)
    image = QImage(2 * reach + 1, 2 * reach + 1, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    down, across = divmod(phase, _PHASES)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, smooth)
        _prepared(painter, rim_width, look)(QPointF(reach + across / _PHASES, reach + down / _PHASES))
    return image, reach
