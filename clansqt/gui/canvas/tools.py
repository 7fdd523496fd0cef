"""What the mouse does, the same in all views of a document."""

from typing import Literal

from PySide6.QtCore import QObject, QPoint, Signal

from clansqt.gui.frame.workbench import Workbench

Tool = Literal["navigate", "rectangle", "lasso", "move"]


class Tools(QObject):
    changed = Signal()
    menu_requested = Signal(QPoint)
    """For the menu of what can be done with the selection, at this place on the screen."""

    def __init__(self, workbench: Workbench):
        super().__init__(workbench)
        self.tool: Tool = "navigate"
        self.whole_groups = False
        """A picked point brings its groups."""

    @classmethod
    def of(cls, workbench: Workbench) -> "Tools":
        return workbench.findChild(cls) or cls(workbench)

    def choose(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def toggle_whole_groups(self) -> None:
        self.whole_groups = not self.whole_groups
