"""The dialog that sets a figure's size and kind, beside a preview."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QSpinBox, QWidget

from clansqt.core.errors import UserError
from clansqt.core.settings import Settings, option
from clansqt.core.wording import counted
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.forms import SettingsForm, align_labels
from clansqt.gui.toolkit.widgets import STRETCH, column, named, plain_label, row
from clansqt.model.camera import Camera
from clansqt.model.figure import MILLIMETRES_AN_INCH, Figure
from clansqt.render.figure import page_image, rasterised_kinds
from clansqt.render.page import Page, lay_out
from clansqt.scene.layers import Markers
from clansqt.scene.shot import Shot, Viewpoint
from clansqt.workflows.figures import PICTURE_KINDS, VECTOR_KINDS

_SMALLEST_LEGIBLE_POINTS = 5


@dataclass(frozen=True)
class Export(Settings):
    """What the dialog asks beyond the `Figure`."""

    kind: str = option(".pdf", "Format", "PDF and SVG stay editable.", choices=PICTURE_KINDS)
    layout: str = option(
        "screen",
        "Layout",
        "As on screen, the view is only enlarged. For the page, it is drawn anew with text at 7 points, "
        "whatever the window's size, and without the selection; a tree gets a line for each name.",
        choices={"screen": "As on screen", "page": "For the page"},
    )

    def seen(self, shot: Shot) -> Viewpoint | Camera:
        return shot.viewpoint if self.layout == "screen" else shot.viewpoint.camera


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
    def __init__(self, shell: Shell, shot: Shot, figure: Figure, export: Export):
        super().__init__(shell)
        self.setWindowTitle("Export figure")
        self.figure = figure
        self._shot, self._drawing = shot, Latest(shell.workbench.jobs)
        self.preview = named(Preview(), "Preview")
        self.facts = plain_label(role="hint")
        self.form = SettingsForm(figure)
        self.form.set_shown("caption", bool(shot.source.caption))
        self.choices = SettingsForm(export)
        align_labels(self.choices, self.form)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.export = buttons.addButton("Export…", QDialogButtonBox.ButtonRole.AcceptRole)
        self.export.setProperty("primary", True)
        side = QWidget()
        side.setFixedWidth(max(260, self.form.sizeHint().width()))
        side.setLayout(column(self.choices, self.form, self.facts, STRETCH, buttons))
        layout = row(self.preview, side)
        layout.setSpacing(14)
        self.setLayout(column(layout, margin=14))

        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self._drawing.cancel)
        self.choices.edited.connect(self._refresh)
        self.form.edited.connect(self._refresh)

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
        opaque = self.choices.settings.kind == ".jpg"
        self.figure = replace(figure, transparent=figure.transparent and not opaque)
        self.form.show_settings(self.figure)
        self.form.editors["transparent"].widget.setEnabled(not opaque)
        room = self.preview.size() * self.devicePixelRatioF()
        self._drawing.cancel()
        self._drawing.request(
            partial(_drawn, self._shot, self.figure, self.choices.settings, room), self._show, self._refuse
        )

    def _show(self, drawn: tuple[str, QImage]) -> None:
        facts, self.preview.image = drawn
        self.preview.update()
        self.facts.setText(facts)
        self.export.setEnabled(True)

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, UserError):
            raise error
        self.facts.setText(str(error))
        self.export.setEnabled(False)


def _drawn(shot: Shot, figure: Figure, export: Export, room: QSize) -> tuple[str, QImage]:
    page = lay_out(shot.source, figure, export.seen(shot))
    shrinking = min(room.width() / page.width, room.height() / page.height, 1)
    return _facts(page, export), page_image(page, page.density * shrinking)


def _facts(page: Page, export: Export) -> str:
    kind, as_on_screen = export.kind, export.layout == "screen"
    width, height = (each * MILLIMETRES_AN_INCH for each in page.inches)
    facts = [
        f"{width:.0f} × {height:.0f} mm" + ("" if kind in VECTOR_KINDS else f", {page.width:,} × {page.height:,} px")
    ]
    advice = " Journals ask for 5 or more: raise Magnify." if page.label_points < _SMALLEST_LEGIBLE_POINTS else ""
    facts.append(f"Labels print at {page.label_points:.1f} points.{advice}")
    if unnamed := len(page.shot.unnamed()):
        remedy = "Try the layout “For the page”, or" if as_on_screen else "Make the figure larger, or"
        facts.append(f"{counted(unnamed, 'name has', 'names have')} no room. {remedy} lower Magnify.")
    if len(page.shot.viewpoint.selection):
        facts.append("The selection is marked in the figure.")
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
