"""Assembles the window from its features."""

from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSize, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.preferences import preference, set_preference
from clansqt.gui.toolkit.theme import apply_theme

if TYPE_CHECKING:
    from clansqt.gui.documents import Documents

FEATURES = (
    "frame.messages",
    "frame.status",
    "editing",
    "data",
    "layout",
    "canvas",
    "groups",
    "selection",
    "appearance",
    "clusters",
    "grouping",
    "proteins",
    "item_exports",
    "alignment",
    "views",
    "figures",
    "autosave",
    "tour",
    "help",
)
"""Modules of this package, each with `install(shell)`."""

_USUAL_SIZE = QSize(1440, 900)
_FRAME = QSize(16, 48)
"""Room for the title bar and borders, whose size is unknown until the window shows."""


class MainWindow(Shell):
    first_painted = Signal()
    documents: "Documents"

    def __init__(self) -> None:
        apply_theme(preference("theme", "system"))
        super().__init__()
        self._painted = self._installed = self._may_close = self._panels_shown = False
        self.setWindowTitle("clansqt")
        self.setAcceptDrops(True)
        self.statusBar()
        if not self.restoreGeometry(preference("geometry", QByteArray())):
            self.resize(_USUAL_SIZE.boundedTo(self.screen().availableSize() - _FRAME))

    def install_features(self) -> None:
        """All that can wait until the frame has been painted."""
        if self._installed:
            return
        from PySide6.QtGui import QIcon

        from clansqt.core.examples import RESOURCES
        from clansqt.gui.documents import Documents
        from clansqt.gui.frame.welcome import WelcomePage
        from clansqt.gui.frame.workbench import Workbench

        self._installed = True
        self.workbench = Workbench(self)
        self.workbench.state_changed.connect(self.refresh_commands)
        self.workbench.loaded.connect(self._show_document)
        self.documents = Documents(self)
        for name in FEATURES:
            import_module(f"clansqt.gui.{name}").install(self)
        self.add_commands(
            Command(
                "view.no_panels", "Hide the panels", "View", self._toggle_panels, "F9", "mdi6.arrow-expand-horizontal",
                "Give the map and the views the whole window.", checked=lambda: not self._open_panels,
                section=90, toolbar=80,
            )
        )  # fmt: skip
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
        self.welcome = WelcomePage(self)
        self.welcome.chosen.connect(self.open_paths)
        self.pages.setCurrentIndex(self.pages.addWidget(self.welcome))
        self.welcome.open_button.setFocus()
        QApplication.styleHints().colorSchemeChanged.connect(self.follow_theme)

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.install_features()
        self.documents.open(paths)

    def when_safe_to_leave(self, then: Callable[[], object]) -> None:
        self.documents.when_safe_to_leave(then)

    def _show_document(self) -> None:
        self.show_views()
        if not self._panels_shown:
            self._panels_shown = True
            self._restore_panels()

    @property
    def _open_panels(self) -> list[str]:
        return [title for title, panel in self.panels.items() if not panel.isHidden()]

    def _toggle_panels(self) -> None:
        if not self._open_panels:
            self._restore_panels()
            return
        self._remember_panels()
        for panel in self.panels.values():
            panel.hide()

    def _remember_panels(self) -> None:
        if self._panels_shown and self._open_panels:
            set_preference("panels", self.saveState())

    def _restore_panels(self) -> None:
        asked_for = self._open_panels
        if not self.restoreState(preference("panels", QByteArray())):
            for panel in self.panels.values():
                panel.setVisible(panel.shown_at_first)
            asked_for = ["Layout", "Groups", *asked_for]
        for title in asked_for:
            self.panels[title].show()
            self.panels[title].raise_()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._painted:
            self._painted = True
            self.first_painted.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_paths([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self._installed and not self._may_close:
            self.documents.when_safe_to_leave(self.close_now)
            event.setAccepted(self._may_close)

    def close_now(self) -> None:
        """Close without asking."""
        if self._may_close:
            return
        self._may_close = True
        set_preference("geometry", self.saveGeometry())
        self._remember_panels()
        self.hide()
        self.workbench.jobs.close()
        self.closed.emit()
