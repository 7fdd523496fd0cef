"""A user who does things at random: python -m tests.gui.monkey SEED ACTIONS, on a display."""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QToolButton,
    QWidget,
)

from clansqt.gui.canvas import SceneView
from clansqt.gui.layout.histogram import CutoffHistogram
from clansqt.gui.layout.runner import LayoutRunner
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.workflows.saving import save
from tests.gui.driving import LEFT, file_name, type_into
from tests.support.documents import described, families, pair_list

NEVER = ("file.quit", "help.shortcut", "figure.print")
TEXTS = ["0", "1", "-1", "2,5", "1e-30", "1e6", "1e400", "nan", "", "item1", "(", "<b>x", "=1+1", "Weight", "3"]
MODIFIERS = [Qt.KeyboardModifier.NoModifier] * 3 + [
    Qt.KeyboardModifier.ShiftModifier,
    Qt.KeyboardModifier.ControlModifier,
]


def write_inputs(folder):
    distances = PairMatrix(20, Kind.DISTANCE, np.random.default_rng(1).random(190))
    matrix = Document(tuple(f"<i>язык {row}" for row in range(20)), distances)
    for name, document in {
        "families.clans": described(families(4, 20)),
        "matrix.clans": described(matrix),
        "matrix.csv": matrix,
        "one.clans": Document(("alone",), pair_list(1, Kind.EVALUE, [])),
        "no edges.clans": Document(tuple("abcde"), pair_list(5, Kind.ATTRACTION, [])),
        "sequences.fasta": described(families(2, 6)),
    }.items():
        save(document, folder / name)
    words = "Language,one,two,eye,dog\nA,wan,tu,ai,dog\nB,ains,tsvai,auge,hunt\nC,en,tve,oX,hont\nD,uno,dos,oxo,pero\n"
    (folder / "words.csv").write_text(words)
    (folder / "broken.clans").write_text("sequences=2\n<seq>\n>a\n")


class Monkey:
    """Without a folder it opens no other file, and so all that it does can be undone."""

    def __init__(self, window, seed, folder=None):
        self.window, self.random, self.folder = window, random.Random(seed), folder
        self.log = []
        self.inputs = sorted(folder.iterdir()) if folder else []
        self.answering = QTimer(interval=5, timeout=self.answer)
        window.activateWindow()

    def play(self, actions):
        moves = [self.command] * 5 + [self.control] * 5 + [self.drag] * 3 + [self.select, self.show_panel]
        self.answering.start()
        for _ in range(actions):
            opens = self.folder and self.random.random() < 0.02
            move = self.open if opens else self.random.choice(moves)
            self.log.append(f"{move.__name__} {move()}")
            QTest.qWait(self.random.choice([0, 0, 1, 5, 30]))
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        self.rest()
        self.answering.stop()

    def rest(self):
        for view in self.window.findChildren(SceneView):
            view.set_spinning(False)
        quiet = 0
        while quiet < 5:
            self.window.findChild(LayoutRunner).pause()
            QTest.qWait(20)
            quiet = 0 if self.window.workbench.jobs.running else quiet + 1

    def answer(self):
        dialog = QApplication.activeModalWidget() or QApplication.activePopupWidget()
        if isinstance(dialog, QMessageBox):
            self.random.choice(dialog.buttons()).click()
        elif isinstance(dialog, QFileDialog) and self.folder and not dialog.property("answered"):
            dialog.setProperty("answered", True)
            saving = dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
            path = self.folder / f"out{len(self.log)}" if saving else self.random.choice(self.inputs)
            QTimer.singleShot(0, dialog, lambda: file_name(path)(dialog))
        elif dialog is not None:
            accepts = hasattr(dialog, "accept") and not isinstance(dialog, QFileDialog) and self.random.random() < 0.7
            dialog.accept() if accepts else dialog.close()

    def open(self):
        path = self.random.choice(self.inputs)
        self.window.open_paths([path])
        return path.name

    def command(self):
        names = [
            name
            for name in self.window.command_names
            if name not in NEVER and (self.folder or not name.startswith(("file.", "example.")))
        ]
        name = self.random.choice(names)
        self.window.action(name).trigger()
        for dialog in self.window.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            if dialog.isWindow() and dialog.isVisible():
                dialog.close()
        return name

    def show_panel(self):
        title = self.random.choice(list(self.window.panels))
        self.window.show_panel(title)
        return title

    def select(self):
        size = self.window.workbench.document.size
        self.window.workbench.select(self.random.sample(range(size), min(size, self.random.choice([1, 2, 2, 9]))))

    def usable(self, *kinds):
        widgets = self.window.findChildren(QWidget)
        return [each for each in widgets if isinstance(each, kinds) and each.isVisible() and each.isEnabled()]

    def control(self):
        widgets = self.usable(QAbstractButton, QComboBox, QLineEdit, QAbstractItemView)
        widget = self.random.choice(
            [w for w in widgets if not (isinstance(w, QToolButton) and w.defaultAction())] or [None]
        )
        if widget is None:
            return None
        name = f"{type(widget).__name__} {widget.accessibleName()}"
        if isinstance(widget, QAbstractButton):
            name += widget.text()
            widget.click()
        elif isinstance(widget, QComboBox):
            QTest.keyClick(widget, self.random.choice([Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_End]))
        elif isinstance(widget, QLineEdit):
            type_into(widget, text := self.random.choice(TEXTS))
            name += f" {text}"
        else:
            QTest.mouseClick(widget.viewport(), LEFT, self.random.choice(MODIFIERS), self.point(widget.viewport(), 90))
        return name

    def point(self, widget, height=None):
        return QPoint(self.random.randrange(widget.width() + 1), self.random.randrange(height or widget.height()))

    def drag(self):
        widget = self.random.choice(self.usable(SceneView, CutoffHistogram))
        modifier, button = self.random.choice(MODIFIERS), self.random.choice([LEFT] * 4 + [Qt.MouseButton.RightButton])
        QTest.mousePress(widget, button, modifier, point := self.point(widget))
        for _ in range(self.random.choice([0, 1, 4])):
            QTest.mouseMove(widget, point := self.point(widget))
        QTest.mouseRelease(widget, button, modifier, point)
        return widget.accessibleName()


def main(seed, actions):
    """Prints the resident megabytes after each tenth of the actions. Exits with 1 if anything went wrong."""
    import faulthandler
    import os
    import resource
    import traceback

    from clansqt.gui import garbage
    from clansqt.gui.application import prepare_process
    from clansqt.gui.main_window import MainWindow

    faults = []

    def record(*error):
        faults.append(error[0])
        print("\n".join(monkey.log[-6:]), "".join(traceback.format_exception(*error)), sep="\n", flush=True)

    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CLANSQT_HOME"] = str(Path(scratch, "home"))
        (folder := Path(scratch, "fïles and more")).mkdir()
        write_inputs(folder)
        faulthandler.enable()
        prepare_process()
        application = QApplication([])
        window = MainWindow()
        garbage.collect_on_this_thread(application)
        window.install_features()
        window.show()
        window.workbench.load(described(families()), "Families")
        monkey, sys.excepthook = Monkey(window, seed, folder), record
        for _ in range(10):
            faulthandler.dump_traceback_later(300 + actions // 10, exit=True)
            monkey.play(actions // 10)
            print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, "MB", flush=True)
        window.close_now()
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
