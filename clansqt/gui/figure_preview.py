"""The dialog that sets a figure's size and kind, beside a preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from clansqt.core.errors import UserError
from clansqt.gui.controls import Choice
from clansqt.gui.forms import SettingsForm
from clansqt.gui.jobs import Latest
from clansqt.gui.shell import Shell
from clansqt.gui.widgets import STRETCH, column, named, plain_label, row
from clansqt.model.figure import MILLIMETRES_AN_INCH, Figure
from clansqt.render.figure import page_image, rasterised_kinds
from clansqt.render.page import Page, lay_out
from clansqt.scene.layers import Markers
from clansqt.scene.shot import Shot
from clansqt.workflows.figures import PICTURE_KINDS, VECTOR_KINDS

_SMALLEST_LEGIBLE_POINTS = 5


class Preview(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image: QImage | None = None
        self.setMinimumSize(360, 280)

    def sizeHint(self) -> QSize:
        return QSize(680, 520)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is None:
            return
        room = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        sheet = QRectF(
            room.topLeft(), QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
        )
        sheet.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.fillRect(sheet.adjusted(-1, -1, 1, 1), self.palette().mid())
            painter.fillRect(sheet, _chequers())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(sheet, self.image)


class FigureDialog(QDialog):
    def __init__(self, shell: Shell, shot: Shot, figure: Figure, kind: str):
        super().__init__(shell)
        self.setWindowTitle("Export figure")
        self.figure = figure
        self._shot, self._drawing = shot, Latest(shell.workbench.jobs)
        self.preview = named(Preview(), "Preview")
        self.facts = plain_label(role="hint")
        self.form = SettingsForm(figure)
        self.form.set_shown("caption", bool(shot.source.caption))
        self.kinds = Choice("Format")
        for suffix, name in PICTURE_KINDS.items():
            self.kinds.addItem(name, suffix)
        self.kinds.setCurrentIndex(self.kinds.findData(kind))
        rows = self.form.layout()
        assert isinstance(rows, QFormLayout)
        rows.insertRow(0, "Format", self.kinds)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setProperty("primary", True)
        side = QWidget()
        side.setFixedWidth(max(260, self.form.sizeHint().width()))
        side.setLayout(column(self.form, self.facts, STRETCH, buttons))
        layout = row(self.preview, side)
        layout.setSpacing(14)
        self.setLayout(column(layout, margin=14))

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._drawing.cancel)
        self.kinds.activated.connect(self._refresh)
        self.form.edited.connect(self._refresh)

    @property
    def kind(self) -> str:
        return str(self.kinds.currentData())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # Enter in a field updates the preview, and must not close the dialog.
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit | QSpinBox)):
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        figure = self.form.settings
        if figure.unit != self.figure.unit:
            figure = self.figure.in_unit(figure.unit)
        opaque = self.kind == ".jpg"
        self.figure = replace(figure, transparent=figure.transparent and not opaque)
        self.form.show_settings(self.figure)
        self.form.editors["transparent"].widget.setEnabled(not opaque)
        room = self.preview.size() * self.devicePixelRatioF()
        self._drawing.cancel()
        self._drawing.request(partial(_drawn, self._shot, self.figure, room), self._show, self._refuse)

    def _show(self, drawn: tuple[Page, QImage]) -> None:
        page, self.preview.image = drawn
        self.preview.update()
        self.facts.setText(_facts(page, self.kind))
        self.export.setEnabled(True)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, UserError):
            raise error
        self.facts.setText(str(error))
        self.export.setEnabled(False)


def _drawn(shot: Shot, figure: Figure, room: QSize) -> tuple[Page, QImage]:
    page = lay_out(shot.source, figure, shot.viewpoint)
    return page, page_image(page, page.density * min(room.width() / page.width, room.height() / page.height, 1))


def _facts(page: Page, kind: str) -> str:
    width, height = (each * MILLIMETRES_AN_INCH for each in page.inches)
    facts = [
        f"{width:.0f} × {height:.0f} mm" + ("" if kind in VECTOR_KINDS else f", {page.width:,} × {page.height:,} px")
    ]
    advice = " Journals ask for 5 or more: raise Magnify." if page.label_points < _SMALLEST_LEGIBLE_POINTS else ""
    facts.append(f"Labels print at {page.label_points:.1f} points.{advice}")
    if kind in VECTOR_KINDS and (kinds := rasterised_kinds(page.shot)):
        what = "edges and points" if Markers in kinds else "edges"
        facts.append(f"The many {what} become one image of {page.figure.dpi} dpi; the rest stays editable.")
    return "\n".join(facts)


def _chequers() -> QBrush:
    """What shows through a transparent background."""
    tile = QImage(2, 2, QImage.Format.Format_RGB32)
    tile.fill(QColor(255, 255, 255))
    for corner in range(2):
        tile.setPixelColor(corner, corner, QColor(225, 225, 225))
    return QBrush(tile.scaled(16, 16))
