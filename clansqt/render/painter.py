"""The QPainter painter: for images, vector files and printers, and the screen where OpenGL is missing."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from shiboken6 import wrapInstance

from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.core.progress import report
from clansqt.model.arrays import Colour, Floats
from clansqt.render.detail import FULL, Detail
from clansqt.render.fonts import qt_font
from clansqt.render.markers import draw_markers
from clansqt.scene.layers import Haze, Image, Layer, Lines, Markers, Points, Polygons
from clansqt.scene.projection import Box, Projection
from clansqt.scene.shot import Shot
from clansqt.scene.text import Overlay, Text
from clansqt.scene.theme import Theme, paper

Rasteriser = Callable[[Sequence[Layer], Projection, Shot, float, Detail], list[QImage]]
"""Draws layers, at some pixel density, into transparent images that cover the pane, bottom first."""

_HAIRLINES_FROM = 400_000
"""Wide lines are seven times slower. Among this many, one is a shade and its width does not show."""
_LINE_PIXELS_A_CALL = 400_000
"""Qt draws without releasing the GIL, so each call is kept to a few milliseconds."""


def new_image(width: float, height: float, density: float) -> QImage:
    image = QImage(
        max(1, round(width * density)), max(1, round(height * density)), QImage.Format.Format_ARGB32_Premultiplied
    )
    if image.isNull():
        raise UserError("There is not enough memory for a picture of this size.")
    image.setDevicePixelRatio(density)
    image.fill(Qt.GlobalColor.transparent)
    return image


def rasterise(layers: Sequence[Layer], pane: Projection, shot: Shot, density: float, detail: Detail) -> list[QImage]:
    image = new_image(pane.area.width, pane.area.height, density)
    with QPainter(image) as painter:
        painter.translate(-pane.area.left, -pane.area.top)
        ShotPainter(painter, shot, density, detail).draw_layers(layers, pane)
    return [image]


def haze_image(layer: Haze, pane: Projection, shot: Shot, density: float, detail: Detail) -> QImage:
    image = new_image(pane.area.width, pane.area.height, density)
    if detail.line_share:
        from clansqt.render.haze import draw_haze

        draw_haze(image, layer, pane, shot, math.ceil(1 / detail.line_share))
    return image


class ShotPainter:
    """Paints in the shot's pixels, each of which is `density` pixels of the device."""

    def __init__(self, painter: QPainter, shot: Shot, density: float, detail: Detail = FULL):
        self._painter, self._shot, self._density, self._detail = painter, shot, density, detail
        self._theme: Theme = shot.theme
        self._is_raster = isinstance(painter.device(), QImage)
        self._line_count = sum(len(each.ends) for each in shot.layers if isinstance(each, Lines))
        self._lines_done = 0
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, shot.scene.style.antialias)

    def paint(
        self,
        *,
        transparent: bool = False,
        rasteriser: Rasteriser = rasterise,
        rasterised: tuple[type[Layer], ...] = (),
    ) -> None:
        """Layers of the types in `rasterised` are drawn by `rasteriser`, and laid in as images."""
        shot, painter = self._shot, self._painter
        frame = Box(0, 0, shot.viewpoint.width, shot.viewpoint.height)
        if not transparent:
            painter.fillRect(rectangle(frame.grown(1)), QColor(*self._theme.background))
        self._draw_overlay(shot.under, frame)
        for pane in shot.panes:
            painter.setClipRect(rectangle(pane.area))
            for as_image, run in groupby(shot.layers, lambda layer: isinstance(layer, rasterised)):
                if as_image:
                    for image in rasteriser(list(run), pane, shot, self._density, self._detail):
                        self._lay_in(image, QPointF(pane.area.left, pane.area.top))
                else:
                    self.draw_layers(list(run), pane)
        # A long name may run out of the picture, but not into the caption or the legend.
        painter.setClipRect(rectangle(shot.panes[0].area._replace(right=shot.panes[-1].area.right)))
        self._draw_overlay(Overlay(texts=[label.text for label in shot.labels]), frame)
        painter.setClipping(False)
        self._detail = FULL
        self._draw_overlay(shot.over, frame)

    def draw_layers(self, layers: Sequence[Layer], pane: Projection) -> None:
        projected: tuple[Points, Floats] | None = None
        for layer in layers:
            if isinstance(layer, Polygons):
                self._draw_polygons(layer, pane)
            elif isinstance(layer, Image):
                self._draw_image(layer, pane)
            elif isinstance(layer, Haze):
                image = haze_image(layer, pane, self._shot, self._density, self._detail)
                self._lay_in(image, QPointF(pane.area.left, pane.area.top))
            elif isinstance(layer, Markers):
                draw_markers(self._painter, layer, self._detail.markers(layer, pane), pane, self._theme)
            elif isinstance(layer, Lines):
                if projected is None or projected[0] is not layer.positions:
                    projected = layer.positions, np.column_stack(pane.pixels(layer.positions)).astype(float)
                self._draw_lines(layer, projected[1], pane.area)

    def _lay_in(self, image: QImage, place: QPointF | QRectF) -> None:
        # In a PDF, an image takes on the opacity of the brush.
        self._painter.setBrush(Qt.GlobalColor.black)
        self._painter.drawImage(place, image)

    def _colour(self, colour: Colour) -> QColor:
        return QColor(*_resolved(self._theme, colour))

    def _draw_overlay(self, overlay: Overlay, frame: Box) -> None:
        self.draw_layers(overlay.layers, Projection.of_pixels(frame))
        for text in overlay.texts:
            if text.leader:
                self._painter.setPen(QPen(self._colour((*text.colour[:3], 200 if text.font.bold else 150)), 0.8))
                self._painter.drawLine(QLineF(*text.leader))
        self._painter.setPen(Qt.PenStyle.NoPen)
        self._painter.setBrush(self._colour(paper(0.78)))
        for text in overlay.texts:
            if text.backed:
                width, height = text.width + 4, text.font.height
                self._painter.drawRoundedRect(QRectF(text.x - width / 2, text.y - height / 2, width, height), 3, 3)
        for (font, colour), texts in groupby(overlay.texts, lambda text: (text.font, text.colour)):
            self._painter.setFont(qt_font(font))
            self._painter.setPen(self._colour(colour))
            for text in texts:
                self._draw_text(text)

    def _draw_text(self, text: Text) -> None:
        start = QPointF(-text.width / 2, 0.35 * text.font.size)
        if not text.degrees:
            self._painter.drawText(start + QPointF(text.x, text.y), text.text)
            return
        self._painter.save()
        self._painter.translate(text.x, text.y)
        self._painter.rotate(text.degrees)
        self._painter.drawText(start, text.text)
        self._painter.restore()

    def _draw_lines(self, layer: Lines, pixels: Floats, area: Box) -> None:
        painter, count = self._painter, self._detail.count(layer)
        device_width = layer.width * self._density
        crowded = layer.thinnable and (self._line_count > _HAIRLINES_FROM or not self._detail.smooth_lines)
        hairline = self._is_raster and (device_width <= 1 or crowded)
        colour = self._colour(layer.colour)
        colour.setAlphaF(max(self._detail.opacity(layer, device_width if hairline else 1), 2 / 255))
        cap = Qt.PenCapStyle.FlatCap if layer.thinnable else Qt.PenCapStyle.SquareCap
        painter.setPen(QPen(colour, 0 if hairline else layer.width, c=cap))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        start, step = 0, 200
        while start < count:
            report("Drawing", self._lines_done + start, self._line_count)
            ends = pixels[layer.ends[start : min(start + step, count)]]
            start += step
            low, high = np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
            seen = (high[:, 0] >= area.left) & (low[:, 0] <= area.right)
            seen &= (high[:, 1] >= area.top) & (low[:, 1] <= area.bottom) & (low != high).any(axis=1)
            ends = ends[seen]
            if len(ends):
                painter.drawLines(wrapInstance(ends.ctypes.data, QLineF), len(ends))  # type: ignore[call-overload]
                length = min(float((high - low)[seen].mean()), area.width) * self._density + 20
                step = int(_LINE_PIXELS_A_CALL / (length if hairline else 7 * length)) + 1
        self._lines_done += count

    def _draw_polygons(self, layer: Polygons, pane: Projection) -> None:
        from pyqtgraph import arrayToQPath

        if not len(layer.rings):
            return
        corners, joined = _closed_rings(layer)
        path: QPainterPath = arrayToQPath(*pane.pixels(corners), connect=joined)
        self._painter.setBrush(self._colour(layer.fill) if layer.fill else Qt.BrushStyle.NoBrush)
        outline = layer.outline and QPen(self._colour(layer.outline), layer.width, j=Qt.PenJoinStyle.RoundJoin)
        self._painter.setPen(outline or QPen(Qt.PenStyle.NoPen))
        self._painter.drawPath(path)

    def _draw_image(self, layer: Image, pane: Projection) -> None:
        """Resampled here, since viewers of vector files would blur the cells."""
        x, y = pane.pixels(np.array([[layer.left, layer.top], [layer.right, layer.bottom]], dtype=float))
        area = pane.area
        box = Box(
            max(x.min(), area.left),
            max(y.min(), area.top),
            min(x.max(), area.right),
            min(y.max(), area.bottom),
        )
        if box.width <= 0 or box.height <= 0 or not layer.pixels.size:
            return

        def cells(first: float, last: float, ends: Points, count: int) -> np.ndarray:
            samples = max(1, round((last - first) * self._density))
            middles = first + (np.arange(samples) + 0.5) * (last - first) / samples
            return np.clip((middles - ends[0]) / (ends[1] - ends[0]) * count, 0, count - 1).astype(np.intp)

        lines = layer.pixels[cells(box.top, box.bottom, y, layer.pixels.shape[0])]
        pixels = self._theme.resolved(lines.take(cells(box.left, box.right, x, layer.pixels.shape[1]), axis=1))
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
        self._lay_in(image.copy(), rectangle(box))


@lru_cache(maxsize=1024)
def _resolved(theme: Theme, colour: Colour) -> Colour:
    return tuple(theme.resolved(colour).tolist())


def rectangle(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


@remember_last
def _closed_rings(layer: Polygons) -> tuple[Floats, np.ndarray]:
    """All corners, and whether a side runs from each to the next."""
    corners = np.concatenate([part for ring in layer.rings for part in (ring, ring[:1])], dtype=float)
    joined = np.ones(len(corners), dtype=bool)
    joined[np.cumsum([len(ring) + 1 for ring in layer.rings]) - 1] = False
    return corners, joined
