"""Starts the application: the window first, and everything heavy after it has been painted."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from clansqt.core.errors import UserError
from clansqt.gui.main_window import MainWindow

if TYPE_CHECKING:
    from clansqt.model.document import Document


def has_display() -> bool:
    named = any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))
    return named or sys.platform in ("win32", "darwin")


def prepare_process() -> None:
    """Call before the QApplication is made."""
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_ShareOpenGLContexts)
    # Each call into Qt gives up the GIL, and by default waits 5 ms for a busy worker to hand it back.
    sys.setswitchinterval(0.0002)


class _FinderRequests(QObject):
    """macOS hands over double-clicked files as events, not as arguments."""

    def __init__(self, window: MainWindow):
        super().__init__(window)
        self._window = window

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._window.open_paths([Path(event.file())])
        return False


def run_window(paths: Sequence[str | Path], *, document: "Document | None" = None, title: str = "") -> int:
    """Show the files, or a document that has not been saved, until the window is closed."""
    if not has_display():
        raise UserError("There is no display to open the window on. The commands in --help need none.")
    prepare_process()
    application = QApplication.instance() or QApplication(["clansqt"])
    if not isinstance(application, QApplication):
        raise UserError("The window cannot be opened after a picture was made without it.")
    application.setDesktopFileName("clansqt")
    window = MainWindow()
    if sys.platform == "darwin":
        application.installEventFilter(_FinderRequests(window))

    def finish_starting() -> None:
        from clansqt.gui import faults, garbage

        faults.report_in(window)
        garbage.collect_on_this_thread(window)
        window.install_features()
        if document is not None:
            window.workbench.load(document, title or "Untitled", saved=False)
        elif paths:
            window.open_paths([Path(each) for each in paths])

    window.first_painted.connect(finish_starting, Qt.ConnectionType.QueuedConnection)
    window.closed.connect(application.quit, Qt.ConnectionType.QueuedConnection)
    window.show()
    return application.exec()
