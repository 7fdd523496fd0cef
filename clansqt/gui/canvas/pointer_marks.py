"""What is drawn at the pointer, on top of the frame: the lasso, and the name of what lies there."""

from PySide6.QtCore import QLineF, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPen

from clansqt.core.wording import and_more
from clansqt.model.arrays import Floats
from clansqt.model.document import Document
from clansqt.render.markers import polygon
from clansqt.scene.looks import column
from clansqt.scene.picking import Hit
from clansqt.scene.text import shortened
from clansqt.scene.theme import Theme

_WIDEST_TIP = 380
_MOST_LIT_LINES = 2000
_MOST_GROUPS_NAMED = 3


def description(document: Document, hit: Hit) -> str:
    """The item's name, then its groups and the columns that the style shows."""
    if hit.item is None:
        return hit.text
    row, style = hit.item, document.style
    lines = [shortened(document.names[row], 240)]
    groups = [each.name for each in document.groups.groups if not each.look.hidden and row in each.rows]
    if groups:
        named, others = groups[:_MOST_GROUPS_NAMED], len(groups) - _MOST_GROUPS_NAMED
        lines.append(shortened(", ".join(named), 120) + and_more(others))
    for name in dict.fromkeys((style.label_by, style.colour_by, style.size_by)):
        if (attribute := column(document, name)) and (text := attribute.text(row)):
            value = f"{attribute.values[row]:.6g}" if attribute.is_numeric else text
            lines.append(shortened(f"{attribute.name}: {value}", 120))
    return "\n".join(lines)


def draw_outline(painter: QPainter, outline: Floats, theme: Theme) -> None:
    painter.setPen(QPen(QColor(*theme.selection), 1.3, Qt.PenStyle.DashLine))
    painter.setBrush(QColor(*theme.selection[:3], 28))
    painter.drawPolygon(polygon(outline), Qt.FillRule.WindingFill)


def draw_highlight(painter: QPainter, hit: Hit, theme: Theme) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(QColor(*theme.selection), 1.6 if hit.ring else 2.5, c=Qt.PenCapStyle.RoundCap))
    if hit.ring:
        x, y, radius = hit.ring
        painter.drawEllipse(QPointF(x, y), radius + 3, radius + 3)
    if hit.strokes is not None:
        painter.drawLines([QLineF(*each) for each in hit.strokes[:_MOST_LIT_LINES].tolist()])


def draw_tip(painter: QPainter, text: str, pointer: QPointF, view: QRect, palette: QPalette) -> None:
    """Drawn here and not as a tooltip, which would wait, and would take a name for HTML."""
    title, _, details = text.partition("\n")
    room = QRectF(0, 0, min(_WIDEST_TIP, view.width() - 24), view.height())
    blocks = []
    for part in filter(None, (title, details)):
        wrap = Qt.TextFlag.TextWordWrap
        if painter.boundingRect(room, wrap, part).width() > room.width():
            wrap = Qt.TextFlag.TextWrapAnywhere
        blocks.append((part, wrap, painter.boundingRect(room, wrap, part)))
    width = max(size.width() for *_, size in blocks) + 16
    height = sum(size.height() for *_, size in blocks) + 10
    left = max(2, min(pointer.x() + 14, view.width() - width - 2))
    top = pointer.y() + 20 if pointer.y() + 22 + height < view.height() else pointer.y() - 12 - height
    painter.setPen(palette.mid().color())
    painter.setBrush(palette.toolTipBase())
    painter.drawRoundedRect(QRectF(round(left) + 0.5, round(top) + 0.5, round(width), round(height)), 5, 5)
    room.moveTo(round(left) + 8, round(top) + 5)
    for (part, wrap, size), brush in zip(blocks, (palette.toolTipText(), palette.placeholderText()), strict=False):
        painter.setPen(brush.color())
        painter.drawText(room, wrap, part)
        room.translate(0, size.height())
