"""The widget that shows a scene, and turns the mouse and keys into camera moves and selections."""

import time
from functools import partial
from typing import TypeAlias

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from clansqt.gui.canvas import drags, pointer_marks
from clansqt.gui.canvas.feed import Build, Feed
from clansqt.gui.canvas.navigation import Navigator
from clansqt.gui.canvas.tools import Tools
from clansqt.gui.frame.workbench import SelectMode, Workbench
from clansqt.gui.toolkit.theme import is_dark
from clansqt.model.arrays import NO_ROWS, Floats, Rows
from clansqt.model.style import Style
from clansqt.scene.picking import Hit, hit_at, rows_inside
from clansqt.scene.projection import is_fitting
from clansqt.scene.shot import Shot, Viewpoint
from clansqt.scene.theme import Theme

_Key, _Cursor = Qt.Key, Qt.CursorShape
_Modifier: TypeAlias = Qt.KeyboardModifier
_MAP_ONLY = frozenset({"positions", "laid_out", "rounds_done", "forces"})
_ARROWS = {_Key.Key_Left: (-1, 0), _Key.Key_Right: (1, 0), _Key.Key_Up: (0, -1), _Key.Key_Down: (0, 1)}
_ROLLS = {_Key.Key_BracketLeft: -1, _Key.Key_BracketRight: 1}
_ITEM_STEPS = {_Key.Key_PageUp: -1, _Key.Key_PageDown: 1}
_PINCH = Qt.NativeGestureType.ZoomNativeGesture
_KEY_DEGREES, _KEY_PIXELS = 5, 40
_SPIN_DEGREES_A_SECOND = 24
_ZOOM_A_NOTCH = 1.25


class SceneView(QWidget):
    """Shows `build(document)`, which is called on a worker whenever the document changes.

    Only the view named "map" follows the positions. A UserError from `build` is shown in the view.
    """

    def __init__(self, workbench: Workbench, name: str, build: Build):
        super().__init__()
        self.name, self._workbench, self._tools = name, workbench, Tools.of(workbench)
        self.feed = Feed(self, workbench, build, self.viewpoint)
        self.navigator = Navigator(workbench, name, lambda: self.shot)
        self.hover_text = ""
        self._hovered: Hit | None = None
        self._pointer: Floats | None = None
        self._pressed: tuple[Floats, Qt.MouseButton, Hit | None, _Modifier] | None = None
        self._drag: drags.Drag | None = None
        self._spin = QTimer(self, interval=16)
        self._spin.timeout.connect(self._spin_on)
        self._spun_at, self._fit_after_spin = 0.0, False
        self.setAccessibleName(f"{name.capitalize()} view")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumSize(160, 120)
        self.setMouseTracking(True)
        self.feed.shown.connect(self._show_frame)
        self._tools.changed.connect(self._point)
        workbench.changed.connect(self._follow)
        workbench.selection_changed.connect(self.feed.redraw)

    @property
    def shot(self) -> Shot | None:
        """What is on screen."""
        return self.feed.frame.shot if self.feed.frame else None

    @property
    def is_spinning(self) -> bool:
        return self._spin.isActive()

    def viewpoint(self) -> Viewpoint:
        return Viewpoint(self.navigator.camera, self.width(), self.height(), is_dark(), self._workbench.selection)

    def rebuild(self) -> None:
        self.feed.rebuild()

    def set_spinning(self, spinning: bool) -> None:
        if spinning and self.shot and not self.is_spinning:
            self._spun_at, self._fit_after_spin = time.perf_counter(), is_fitting(self.navigator.camera)
            if self._fit_after_spin:
                self.navigator.show_from_all_sides()
            self._spin.start()
        elif self.is_spinning and not spinning:
            self._spin.stop()
            if self._fit_after_spin:
                self.navigator.fit()

    def _spin_on(self) -> None:
        before, self._spun_at = self._spun_at, time.perf_counter()
        if self.shot and not self._drag:
            axis = (0, 1, 0) if self.shot.scene.turning == "space" else (0, 0, 1)
            self.navigator.turn(axis, _SPIN_DEGREES_A_SECOND * (self._spun_at - before))

    def _follow(self, fields: frozenset[str]) -> None:
        if "names" in fields:
            self._spin.stop()
            self._end_drag()
            self.feed.forget()
            self._point()
        if fields - {"cameras"} - (frozenset() if self.name == "map" else _MAP_ONLY):
            self.feed.rebuild()
        if "cameras" in fields and (not self.shot or self.shot.viewpoint.camera != self.navigator.camera):
            self.feed.redraw()

    def _show_frame(self) -> None:
        self._point()
        self.update()

    def _point(self) -> None:
        """Look at what is under the pointer."""
        shot, pointer = self.shot, self._pointer
        hit = hit_at(shot, *pointer) if shot and pointer is not None and not self._drag else None
        if hit or self._hovered:
            self._hovered = hit
            self.hover_text = pointer_marks.description(self._workbench.document, hit) if hit else ""
            self.update()
        if self._tools.tool in ("rectangle", "lasso"):
            self.setCursor(_Cursor.CrossCursor)
        elif self._drag:
            self.setCursor(_Cursor.ClosedHandCursor)
        elif self._moves_points or self._is_movable_label(hit):
            self.setCursor(_Cursor.SizeAllCursor)
        else:
            self.unsetCursor()

    @property
    def _moves_points(self) -> bool:
        return self._tools.tool == "move" and self.name == "map"

    def _is_movable_label(self, hit: Hit | None) -> bool:
        return bool(self.name == "map" and hit and hit.group_label)

    def _rows_of(self, hit: Hit | None) -> Rows:
        if hit is None or hit.group_label is None:
            return hit.rows() if hit else NO_ROWS
        groups, label = self._workbench.document.groups.groups, hit.group_label
        assert label.layer.groups is not None
        index = label.layer.groups[label.index]
        return groups[index].rows if index < len(groups) else NO_ROWS

    def _select(self, rows: Rows, mode: SelectMode, *, whole_groups: bool = False) -> None:
        if whole_groups or self._tools.whole_groups:
            document = self._workbench.document
            owners = np.unique(document.groups.owners(document.size)[rows])
            rows = np.concatenate([rows, *(document.groups.groups[each].rows for each in owners[owners >= 0])])
        self._workbench.select(rows, mode)

    def _select_inside(self, mode: SelectMode, outline: Floats) -> None:
        if self.shot:
            self._select(rows_inside(self.shot, outline), mode)

    def _begin_drag(self, start: Floats, button: Qt.MouseButton, hit: Hit | None, keys: _Modifier) -> drags.Drag:
        navigator, workbench, tool = self.navigator, self._workbench, self._tools.tool
        turning = navigator.shot.scene.turning
        if button != Qt.MouseButton.LeftButton:
            return drags.Pan(start, navigator)
        if tool in ("rectangle", "lasso"):
            enclose = drags.Lasso if tool == "lasso" else drags.Rectangle
            return enclose(start, partial(self._select_inside, _mode(keys)))
        if hit and hit.group_label and self._is_movable_label(hit):
            return drags.MoveLabel(start, navigator, workbench, hit.group_label)
        if self._moves_points and hit and hit.item is not None and hit.item not in workbench.selection:
            self._select(hit.rows(), "replace")
        if self._moves_points and len(workbench.selection) and workbench.document.positions is not None:
            return drags.MovePoints(start, navigator, workbench)
        if keys & _Modifier.ControlModifier and turning != "none":
            return drags.Roll(start, navigator)
        rotates = turning == "space" and not keys & _Modifier.ShiftModifier
        return drags.Rotate(start, navigator) if rotates else drags.Pan(start, navigator)

    def _end_drag(self) -> None:
        if self._drag and self._drag.holds_camera:
            self.feed.hold(False)
        self._drag = self._pressed = None
        self.update()

    def _step_to_item(self, step: int) -> None:
        rows, selection = self._workbench.document.rows, self._workbench.selection
        if len(rows):
            place = np.searchsorted(rows, selection[0]) + step if len(selection) else min(step, 0)
            row = rows[place % len(rows)]
            self._workbench.select([row])
            self._workbench.tell(pointer_marks.description(self._workbench.document, Hit(item=row)).split("\n")[0])
            if not is_fitting(self.navigator.camera):
                self.navigator.centre()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.shot and not self._drag:
            pixel = _pixel(event.position())
            self._pressed = pixel, event.button(), hit_at(self.shot, *pixel), event.modifiers()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = self._pointer = _pixel(event.position())
        if self._pressed and not self._drag:
            if np.abs(pixel - self._pressed[0]).sum() < QApplication.startDragDistance() / 2:
                return
            self._drag = self._begin_drag(*self._pressed)
            if self._drag.holds_camera:
                self.feed.hold(True)
        if self._drag:
            self._drag.move_to(pixel)
        self._point()
        if self._drag and self._drag.outline is not None:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() != self._pressed[1]:
            return
        if self._drag:
            self._drag.finish()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._select(self._rows_of(self._pressed[2]), _mode(event.modifiers()))
        elif event.button() == Qt.MouseButton.RightButton:
            rows = self._rows_of(self._pressed[2])
            if not np.isin(rows, self._workbench.selection).all():
                self._select(rows, "replace")
            self._tools.menu_requested.emit(event.globalPosition().toPoint())
        self._end_drag()
        self._point()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        # The right button also pans, so its menu waits for a release without a drag.
        if event.reason() == QContextMenuEvent.Reason.Keyboard:
            self._tools.menu_requested.emit(event.globalPos())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self.shot or event.button() != Qt.MouseButton.LeftButton:
            self.mousePressEvent(event)
        elif hit := hit_at(self.shot, *_pixel(event.position())):
            self._select(self._rows_of(hit), _mode(event.modifiers()), whole_groups=hit.item is not None)
        else:
            self.navigator.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.shot and event.angleDelta().y():
            self.navigator.zoom_by(_ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), _pixel(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, navigator = _Key(event.key()), self.navigator
        turning = self.shot.scene.turning if self.shot else None
        if turning and key in _ARROWS:
            right, down = _ARROWS[key]
            if turning == "space" and not event.modifiers() & _Modifier.ShiftModifier:
                navigator.turn((down, -right, 0), _KEY_DEGREES)
            else:
                navigator.pan((-right * _KEY_PIXELS, -down * _KEY_PIXELS))
        elif turning and key in _ROLLS:
            navigator.turn((0, 0, 1), _ROLLS[key] * _KEY_DEGREES)
        elif turning and key in _ITEM_STEPS:
            self._step_to_item(_ITEM_STEPS[key])
        elif turning and key in (_Key.Key_Plus, _Key.Key_Equal, _Key.Key_Minus):
            navigator.zoom_by(_ZOOM_A_NOTCH ** (-1 if key == _Key.Key_Minus else 1))
        elif turning and key == _Key.Key_Home:
            navigator.fit()
        elif self._drag and key == _Key.Key_Escape:
            self._end_drag()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange):
            self.feed.redraw()
        elif kind == QEvent.Type.Leave:
            self._pointer = None
            self._point()
        elif kind == QEvent.Type.ShortcutOverride and self._drag:
            event.accept()
        elif isinstance(event, QNativeGestureEvent) and event.gestureType() == _PINCH and self.shot:
            self.navigator.zoom_by(1 + event.value(), _pixel(event.position()))
        return super().event(event)

    def showEvent(self, event: QShowEvent) -> None:
        self.feed.resume()

    def hideEvent(self, event: QHideEvent) -> None:
        self._spin.stop()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.feed.redraw()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.feed.frame
        theme = frame.shot.theme if frame else Theme.of(Style(), is_dark())
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(*theme.background[:3]))
            if frame is None:
                return
            painter.drawImage(0, 0, frame.image)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._drag and self._drag.outline is not None:
                pointer_marks.draw_outline(painter, self._drag.outline, theme)
            if self._hovered:
                pointer_marks.draw_highlight(painter, self._hovered, theme)
            if self.hover_text.strip() and self._pointer is not None:
                pointer = QPointF(*self._pointer.tolist())
                pointer_marks.draw_tip(painter, self.hover_text, pointer, self.rect(), self.palette())


def _pixel(position: QPointF) -> Floats:
    return np.array([position.x(), position.y()])


def _mode(keys: _Modifier) -> SelectMode:
    if keys & (_Modifier.ControlModifier | _Modifier.AltModifier):
        return "intersect" if keys & _Modifier.ShiftModifier else "subtract"
    return "add" if keys & _Modifier.ShiftModifier else "replace"
