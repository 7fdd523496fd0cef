"""Stacked counts of the hits at each residue, in which a region is picked by dragging."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QWidget

from clansqt.model.arrays import Colour, Floats


@dataclass(frozen=True)
class Band:
    colour: Colour
    tops: Floats


class CoveragePlot(QWidget):
    picked = Signal(int, int, object)
    """The first and last residue, counted from 1, and the drag that they belong to."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Hits at each residue")
        self.setFixedHeight(220)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.region: tuple[int, int] | None = None
        self.length, self._bands = 1, list[Band]()
        self._anchor, self._gesture = 1, object()

    def show_bands(self, length: int, bands: list[Band]) -> None:
        self.length, self._bands = length, bands
        self.update()

    @property
    def area(self) -> QRectF:
        line = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(1, line + 2, -1, -line - 4)

    def paintEvent(self, _: QPaintEvent) -> None:
        area, palette = self.area, self.palette()
        highest = max((band.tops.max() for band in self._bands), default=1)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(area, palette.base())
            painter.setPen(Qt.PenStyle.NoPen)
            for band in reversed(self._bands):
                xs = np.linspace(area.left(), area.right(), len(band.tops) + 1).repeat(2)
                ys = area.bottom() - np.r_[0, band.tops.repeat(2), 0] / highest * (area.height() - 4)
                painter.setBrush(QColor(*band.colour[:3]))
                painter.drawPolygon(QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist()))))
            if self.region:
                left, right = self._x(self.region[0] - 1), self._x(self.region[1])
                wash = palette.base().color()
                wash.setAlpha(150)
                painter.fillRect(area.adjusted(0, 0, left - area.right(), 0), wash)
                painter.fillRect(area.adjusted(right - area.left(), 0, 0, 0), wash)
                painter.setPen(palette.text().color())
                for x in left, right:
                    painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            painter.setPen(palette.mid().color())
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(area)
            painter.setPen(palette.placeholderText().color())
            align, frame = Qt.AlignmentFlag, self.rect()
            painter.drawText(frame, align.AlignTop | align.AlignLeft, f"Up to {highest:,.0f} hits a residue")
            for text, side in (
                ("1", align.AlignLeft),
                ("Residue", align.AlignHCenter),
                (f"{self.length:,}", align.AlignRight),
            ):
                painter.drawText(frame, align.AlignBottom | side, text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._anchor, self._gesture = self._residue(event), object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(*sorted((self._anchor, self._residue(event))), self._gesture)

    def _x(self, residues: int) -> float:
        return self.area.left() + self.area.width() * residues / self.length

    def _residue(self, event: QMouseEvent) -> int:
        share = (event.position().x() - self.area.left()) / self.area.width()
        return min(max(int(share * self.length) + 1, 1), self.length)
