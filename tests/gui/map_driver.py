"""Handle the map with the mouse, and look at it."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driving import LEFT, run
from tests.support.pictures import pixels

SHIFT, NO_KEYS = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.NoModifier


class Map:
    """The window's map, as a user sees and handles it."""

    def __init__(self, qtbot, window, document):
        self.qtbot, self.window, self.workbench, self.view = qtbot, window, window.workbench, window.views["map"]
        self.workbench.load(document, "Map")
        self.rest()

    def rest(self):
        for _ in range(2):
            self.qtbot.wait(40)
            self.qtbot.waitUntil(lambda: self.view.feed.is_at_rest, timeout=120_000)
        return self.view.shot

    def places(self):
        return np.column_stack(self.rest().panes[0].pixels(self.workbench.document.positions)).astype(float)

    def picture(self):
        self.rest()
        return pixels(self.view.grab().toImage().scaled(self.view.size()))

    def run(self, command):
        run(self.qtbot, self.window, command)

    def click(self, place, keys=NO_KEYS):
        QTest.mouseClick(self.view, LEFT, keys, point(place))
        return self.workbench.selection.tolist()

    def drag(self, *path, keys=NO_KEYS, button=LEFT):
        QTest.mousePress(self.view, button, keys, point(path[0]))
        for place in path[1:]:
            QTest.mouseMove(self.view, point(place))
        QTest.mouseRelease(self.view, button, keys, point(path[-1]))
        return self.workbench.selection.tolist()


def point(place):
    return QPoint(*np.rint(place).astype(int).tolist())
