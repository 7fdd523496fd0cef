"""A dockable side panel."""

import time
from collections.abc import Callable
from functools import cached_property

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QDockWidget, QFrame, QMainWindow, QScrollArea, QWidget

_WIDTH = 300
_GAP_MS = 30


class _Scroller(QScrollArea):
    def sizeHint(self) -> QSize:
        return QSize(_WIDTH, 400)


class Panel(QDockWidget):
    """Builds its content when it is first seen, so that hidden panels cost nothing."""

    _last_filled = 0.0

    def __init__(self, title: str, build: Callable[[], QWidget], shown_at_first: bool):
        super().__init__(title)
        self.setObjectName(title)
        self.shown_at_first = shown_at_first
        self.is_in_front = False
        self._build = build
        self._scroller = _Scroller(widgetResizable=True)
        self._scroller.setFrameShape(QFrame.Shape.NoFrame)
        self._scroller.setMinimumWidth(_WIDTH - 40)
        self._scroller.setAccessibleName(f"{title} panel")
        self._no_title = QWidget()
        self.setWidget(self._scroller)
        self.visibilityChanged.connect(self._follow_visibility)

    @cached_property
    def content(self) -> QWidget:
        content = self._build()
        self._scroller.setWidget(content)
        return content

    def _follow_visibility(self, in_front: bool) -> None:
        self.is_in_front = in_front
        # While docks are being arranged, each tab is in front for a moment.
        QTimer.singleShot(0, self, self._fill_if_seen)
        QTimer.singleShot(0, self, self._drop_needless_title)

    def _fill_if_seen(self) -> None:
        if not self.is_in_front or self._scroller.widget():
            return
        # Built and painted in one go, two panels would hold the window up for a tenth of a second.
        if time.monotonic() < Panel._last_filled + _GAP_MS / 1000:
            QTimer.singleShot(_GAP_MS, self, self._fill_if_seen)
            return
        self.content.show()
        Panel._last_filled = time.monotonic()

    def _drop_needless_title(self) -> None:
        """A tab already names the panel."""
        window = self.parentWidget()
        assert isinstance(window, QMainWindow)
        for panel in window.findChildren(Panel):
            has_tab = not panel.isFloating() and any(each.isVisible() for each in window.tabifiedDockWidgets(panel))
            title = panel._no_title if has_tab else None
            if panel.titleBarWidget() is not title:
                panel.setTitleBarWidget(title)  # type: ignore[arg-type]
