"""A group's marker as an icon, for lists and menus."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from clansqt.model.arrays import Colour
from clansqt.render.markers import polygon
from clansqt.scene.shapes import OUTLINES, REACH

_SIDE = 48
_RIM = 2.0


@lru_cache(maxsize=1024)
def marker_icon(colour: Colour, shape: int = 0, outline: Colour | None = None) -> QIcon:
    """`shape` is an index into `model.groups.SHAPES`."""
    corners = _SIDE / 2 + OUTLINES[shape] * (_SIDE / 2 - _RIM) / REACH
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        rim = QColor(*outline) if outline else QColor(*colour).darker(160)
        painter.setPen(QPen(rim, _RIM, j=Qt.PenJoinStyle.RoundJoin))
        painter.setBrush(QColor(*colour))
        painter.drawPolygon(polygon(corners))
    icon = QIcon(pixmap)
    # Otherwise a selected row tints it.
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon
