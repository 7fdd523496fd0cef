import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication

from clansqt.gui.main_window import MainWindow
from tests.support.documents import families


@pytest.fixture(autouse=True)
def no_unanswered_dialog(qapp):
    """Closes a modal dialog that nothing answers, so that its test fails instead of hanging."""
    seen, unanswered = [None], []

    def look():
        dialog = QApplication.activeModalWidget()
        if dialog is not None and dialog is seen[0]:
            unanswered.append(dialog.windowTitle())
            dialog.reject()
        seen[0] = dialog

    timer = QTimer(interval=30_000, timeout=look)
    timer.start()
    yield
    timer.stop()
    assert not unanswered


@pytest.fixture
def empty_window(qtbot):
    """The real window, showing its welcome page."""
    window = MainWindow()
    window.install_features()
    window.resize(1366, 740)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    window.close_now()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.fixture
def window(empty_window):
    """The real window, with three laid-out families of twelve items."""
    empty_window.workbench.load(families(), "Families")
    return empty_window
