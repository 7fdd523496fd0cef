"""One verse as two rows of words with their links."""

import unicodedata
from collections.abc import Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

MOVE_COLOUR = QColor("#d55e00")
_MARGIN, _GAP, _PADDING, _LINK_HEIGHT = 8, 3, 4, 64

Word = tuple[int, int]
"""The row, and the place in it."""


def reads_leftwards(words: Sequence[str]) -> bool:
    kinds = [unicodedata.bidirectional(letter) for word in words for letter in word]
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


class WordLinks(QWidget):
    """Both rows run the same way, so that crossing links always mean a change of order."""

    def __init__(self) -> None:
        super().__init__()
        self.setMouseTracking(True)
        self.setAccessibleName("Word links")
        self.rows: Sequence[Sequence[str]] = ((), ())
        self.links: Sequence[tuple[int, int]] = ()
        self.leftwards = False
        self._moved: Sequence[bool] = ()
        self._widths: list[list[float]] = [[], []]
        self._hovered: Word | None = None

    def show_verse(
        self, rows: Sequence[Sequence[str]], links: Sequence[tuple[int, int]], moved: Sequence[bool]
    ) -> None:
        self.rows, self.links, self._moved, self._hovered = rows, links, moved, None
        self.leftwards = all(map(reads_leftwards, rows))
        metrics = QFontMetricsF(self.font())
        self._widths = [[metrics.horizontalAdvance(word) + 2 * _PADDING for word in row] for row in rows]
        width = max(sum(widths) + _GAP * len(widths) for widths in self._widths)
        self.setMinimumSize(int(width) + 2 * _MARGIN, 2 * (self._row_height + _MARGIN) + _LINK_HEIGHT)
        self.setAccessibleDescription(", ".join(f"{rows[0][i]} – {rows[1][j]}" for i, j in links))
        self.update()

    @property
    def _row_height(self) -> int:
        # Room for the taller fonts that other scripts fall back to.
        return round(1.5 * self.fontMetrics().height())

    def boxes(self) -> list[list[QRectF]]:
        """Each row is spread over the same width."""
        rows = []
        span = min(self.width(), 1.5 * self.minimumWidth()) - 2 * _MARGIN
        for top, widths in zip((_MARGIN, self.height() - _MARGIN - self._row_height), self._widths, strict=True):
            gap = (span - sum(widths)) / max(len(widths), 1)
            boxes, start = [], _MARGIN + gap / 2
            for width in widths:
                left = self.width() - start - width if self.leftwards else start
                boxes.append(QRectF(left, top, width, self._row_height))
                start += width + gap
            rows.append(boxes)
        return rows

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, boxes, hovered = self.palette(), self.boxes(), self._hovered
        lit = [link for link in self.links if hovered and link[hovered[0]] == hovered[1]]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(self.rect(), palette.base())
            for (i, j), moved in zip(self.links, self._moved, strict=True):
                pen = QPen(MOVE_COLOUR if moved else palette.accent().color(), 3 if (i, j) in lit else 1.4)
                pen.setStyle(Qt.PenStyle.DashLine if moved else Qt.PenStyle.SolidLine)
                painter.setPen(pen)
                top, bottom = boxes[0][i], boxes[1][j]
                painter.drawLine(QPointF(top.center().x(), top.bottom()), QPointF(bottom.center().x(), bottom.top()))
            for side, words in enumerate(self.rows):
                linked, lit_words = {link[side] for link in self.links}, {link[side] for link in lit}
                for place, (word, box) in enumerate(zip(words, boxes[side], strict=True)):
                    if place in linked:
                        painter.setPen(Qt.PenStyle.NoPen)
                        painter.setBrush(palette.highlight() if place in lit_words else palette.alternateBase())
                        painter.drawRoundedRect(box, 4, 4)
                    painter.setPen((palette.text() if place in linked else palette.placeholderText()).color())
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, word)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = (
            (side, place)
            for side, boxes in enumerate(self.boxes())
            for place, box in enumerate(boxes)
            if box.contains(event.position())
        )
        self._hover(next(under, None))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, word: Word | None) -> None:
        if word != self._hovered:
            self._hovered = word
            self.update()
