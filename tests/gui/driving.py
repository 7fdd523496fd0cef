"""Drive the window as a user does."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QListView

from clansqt.gui.frame.messages import Banner

LEFT = Qt.MouseButton.LeftButton
CONTROL = Qt.KeyboardModifier.ControlModifier


def wait_idle(qtbot, window, timeout=300_000):
    """Until no job, and so no layout, is running."""
    for _ in range(2):
        qtbot.wait(20)
        qtbot.waitUntil(lambda: not window.workbench.jobs.running, timeout=timeout)


def banners(window):
    return [each.label.text() for each in window.findChildren(Banner) if not each.isHidden()]


def answer_dialogs(*answers):
    """Call each answer with the next modal dialog that opens."""
    waiting, seen = list(answers), []

    def poll():
        dialog = QApplication.activeModalWidget()
        is_new = dialog is not None and not any(dialog is each for each in seen)
        answer = waiting.pop(0) if is_new else None
        if waiting:
            QTimer.singleShot(10, poll)
        if answer:
            seen.append(dialog)
            answer(dialog)

    QTimer.singleShot(0, poll)


def file_name(path):
    """An answer for a file dialog."""

    def answer(dialog):
        # With no window manager the line may lack the focus, and then a highlighted file wins over it.
        dialog.findChild(QListView, "listView").clearSelection()
        line = dialog.findChild(QLineEdit, "fileNameEdit")
        line.setText(str(path))
        QTest.keyClick(line, Qt.Key.Key_Return)

    return answer


def press(standard_button):
    """An answer for a message box."""
    return lambda box: QTest.mouseClick(box.button(standard_button), LEFT)


def type_into(line, text):
    line.setFocus()
    line.selectAll()
    QTest.keyClicks(line, text)
    QTest.keyClick(line, Qt.Key.Key_Return)


def run(qtbot, window, command):
    """Choose a command from its menu, and wait for what it starts."""
    qtbot.waitUntil(window.action(command).isEnabled)
    window.action(command).trigger()
    wait_idle(qtbot, window)
