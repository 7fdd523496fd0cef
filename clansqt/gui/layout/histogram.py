"""The pair values as a histogram, with the cutoff as a handle on it. Stricter is always to the right."""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from clansqt.model.arrays import Floats
from clansqt.model.pairs import Kind, Pairs

_BINS = 64
_SAMPLE = 2_000_000
_MARGIN = 8
_SMALLEST_EVALUE = 1e-300


@dataclass(frozen=True, eq=False)
class Axis:
    """Maps values to [0, 1]. E-values go by the root of their logarithm, as cutoffs crowd the weak end."""

    kind: Kind
    low: float
    high: float

    @classmethod
    def of(cls, pairs: Pairs) -> "Axis":
        low, high = pairs.closeness_range
        if pairs.kind is Kind.EVALUE:
            low, high = np.clip([low, high], 0, -math.log(_SMALLEST_EVALUE))
        return cls(pairs.kind, low, high if high > low else low + (abs(low) or 1))

    @property
    def _power(self) -> int:
        return 2 if self.kind is Kind.EVALUE else 1

    def place(self, closeness: Floats) -> Floats:
        return np.clip((closeness - self.low) / (self.high - self.low), 0, 1) ** (1 / self._power)

    def value_at(self, place: float) -> float:
        """Rounded to digits that one would type, and outwards at the weak end, so that all pairs can pass."""
        value = self.kind.value_at(self.low + min(max(place, 0), 1) ** self._power * (self.high - self.low))
        if self.kind is Kind.EVALUE:
            digits = (0 if self.high - self.low > 25 else 2) - math.floor(math.log10(value))
        else:
            digits = 2 - math.floor(math.log10(self.high - self.low))
        rounded = round(float(value), digits)
        if place <= 0 and self.kind.closeness(rounded) > self.kind.closeness(value):
            looser = 1 if self.kind in (Kind.EVALUE, Kind.DISTANCE) else -1
            rounded = round(rounded + looser * 10.0**-digits, digits)
        return rounded


def histogram_of(pairs: Pairs) -> tuple[Axis, Floats]:
    """The axis, and the bars' heights as shares of the tallest, by the root of their counts."""
    axis = Axis.of(pairs)
    sample = pairs.closeness[:: max(1, len(pairs.closeness) // _SAMPLE)]
    counts = np.histogram(axis.place(sample[~np.isnan(sample)]), _BINS, (0, 1))[0]
    return axis, np.sqrt(counts / max(counts.max(), 1))


class CutoffHistogram(QWidget):
    moved = Signal(float, object)
    """The new cutoff, and the gesture that it belongs to."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Cutoff on the histogram of values")
        self.setToolTip("Drag the handle, or use the arrow keys. Pairs to its right become edges.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        self.setFixedHeight(104)
        self.axis: Axis | None = None
        self._heights: Floats = np.zeros(_BINS)
        self._cutoff: float | None = None
        self._gesture = object()

    def show_histogram(self, histogram: tuple[Axis, Floats]) -> None:
        self.axis, self._heights = histogram
        self.update()

    def show_cutoff(self, cutoff: float | None) -> None:
        self._cutoff = cutoff
        self.update()

    @property
    def _plot(self) -> QRectF:
        return QRectF(self.rect()).adjusted(_MARGIN, _MARGIN, -_MARGIN, -self.fontMetrics().height() - 4)

    def _handle(self, axis: Axis) -> float:
        if self._cutoff is None:
            return 0
        cutoff = max(self._cutoff, 0) if axis.kind in (Kind.EVALUE, Kind.ATTRACTION) else self._cutoff
        return float(axis.place(axis.kind.closeness(cutoff)))

    def paintEvent(self, _: QPaintEvent) -> None:
        if self.axis is None:
            return
        plot, palette = self._plot, self.palette()
        handle = plot.left() + self._handle(self.axis) * plot.width()
        accent = palette.accent().color() if self.isEnabled() else palette.mid().color()
        kept = QColor(accent)
        kept.setAlpha(170)
        width = plot.width() / _BINS
        bars = [
            QRectF(plot.left() + index * width, plot.bottom(), width - 0.6, -max(height * plot.height(), 0.6))
            for index, height in enumerate(self._heights)
        ]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for left, right, colour in ((0, handle, palette.mid().color()), (handle, self.width(), kept)):
                painter.setClipRect(QRectF(left, 0, right - left, self.height()))
                for bar in bars:
                    painter.fillRect(bar.normalized(), colour)
            painter.setClipping(False)
            painter.setPen(palette.placeholderText().color())
            below = QRectF(plot.left(), plot.bottom() + 3, plot.width(), self.fontMetrics().height())
            align = Qt.AlignmentFlag
            for place, side in ((0, align.AlignLeft), (0.5, align.AlignHCenter), (1, align.AlignRight)):
                painter.drawText(below, side, f"{self.axis.value_at(place):g}")
            painter.setPen(QPen(accent, 2))
            painter.drawLine(QPointF(handle, plot.top()), QPointF(handle, plot.bottom()))
            painter.setBrush(accent if self.hasFocus() else palette.base())
            painter.drawEllipse(QPointF(handle, plot.top()), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._gesture = object()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.axis:
            place = (event.position().x() - self._plot.left()) / self._plot.width()
            self.moved.emit(self.axis.value_at(place), self._gesture)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        direction = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}.get(event.key())
        if not direction or self.axis is None:
            super().keyPressEvent(event)
            return
        if not event.isAutoRepeat():
            self._gesture = object()
        start = self._handle(self.axis)
        # Rounding can swallow a small step.
        ahead = (self.axis.value_at(start + direction * steps / _BINS) for steps in range(1, _BINS))
        if (cutoff := next((value for value in ahead if value != self._cutoff), None)) is not None:
            self.moved.emit(cutoff, self._gesture)
