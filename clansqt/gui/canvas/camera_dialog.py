"""Zoom and rotation as numbers."""

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QGridLayout, QWidget

from clansqt.core.errors import UserError
from clansqt.gui.canvas.navigation import Navigator
from clansqt.gui.toolkit.forms import confirmed
from clansqt.gui.toolkit.widgets import plain_label
from clansqt.scene.projection import ZOOM_LIMITS, nearest_rotation, with_rotation


def ask_for_camera(parent: QWidget, navigator: Navigator) -> None:
    zoom = _number("Zoom", 100 * navigator.zoom, 100 * ZOOM_LIMITS[0], 100 * ZOOM_LIMITS[1], 0)
    zoom.setSuffix(" %")
    content, grid = QWidget(), QGridLayout()
    form = QFormLayout(content)
    form.addRow("Zoom", zoom)
    cells = []
    if navigator.shot.scene.turning != "none":
        for (line, place), value in np.ndenumerate(navigator.projection.rotation):
            cells.append(_number(f"Row {line + 1}, column {place + 1}", float(value), -1, 1, 4))
            grid.addWidget(cells[-1], line, place)
        form.addRow("Rotation", grid)
        hint = "Row 1 gives the screen's x, and row 2 its y, downwards. The nearest true rotation is used."
        form.addRow(plain_label(hint, "hint"))
    shown = [each.value() for each in (zoom, *cells)]
    if not confirmed(parent, "Zoom and rotation", content):
        return
    typed = [each.value() for each in (zoom, *cells)]
    if typed[1:] != shown[1:]:
        matrix = np.reshape(typed[1:], (3, 3))
        if np.linalg.matrix_rank(matrix[:2]) < 2:
            raise UserError("The first two rows of a rotation must point in different directions.")
        navigator.camera = with_rotation(navigator.camera, nearest_rotation(matrix))
    if typed[0] != shown[0]:
        navigator.zoom_by(typed[0] / 100 / navigator.zoom)


def _number(name: str, value: float, low: float, high: float, decimals: int) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, minimum=low, maximum=high, singleStep=0.1 if decimals else 25)
    box.setAccessibleName(name)
    box.setValue(value)
    return box
