"""Controls that panels share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QMenu,
    QSizePolicy,
    QSpinBox,
    QTableView,
    QToolButton,
    QWidget,
)

from clansqt.gui.toolkit.icons import icon
from clansqt.gui.toolkit.widgets import column, plain_tip


def icon_button(name: str, title: str, does: Callable[[], object] | QMenu) -> QToolButton:
    made = QToolButton()
    made.setIcon(icon(name))
    made.setToolTip(plain_tip(title))
    made.setAccessibleName(title)
    if isinstance(does, QMenu):
        made.setMenu(does)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    else:
        made.clicked.connect(lambda: does())
    return made


def action_button(action: QAction) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(action)
    return made


class Section(QWidget):
    """A heading that folds its content away."""

    def __init__(self, title: str, content: QWidget, *, expanded: bool = False):
        super().__init__()
        self._content = content
        self.header = QToolButton()
        self.header.setText(title)
        self.header.setStyleSheet("font-weight: 600")
        self.header.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.header.clicked.connect(lambda: self.expand(content.isHidden()))
        self.setLayout(column(self.header, content))
        self.expand(expanded)

    def expand(self, expanded: bool = True) -> None:
        self._content.setVisible(expanded)
        self.header.setIcon(icon("mdi6.chevron-down" if expanded else "mdi6.chevron-right"))


class Choice(QComboBox):
    """A combo box that long entries do not widen, and that scrolling past does not change."""

    def __init__(self, name: str):
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Counter(QSpinBox):
    """A spin box that reports finished numbers only, and that scrolling past does not change."""

    def __init__(self, name: str, low: int, high: int):
        super().__init__()
        self.setAccessibleName(name)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ListTable(QTableView):
    """A table of one-line rows, without grid or row numbers, that Tab moves past."""

    def __init__(self, name: str):
        super().__init__(wordWrap=False, showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
