"""The Selection panel: a search above the table of items."""

from collections.abc import Sequence

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QLineEdit, QToolButton, QWidget

from clansqt.core.errors import UserError
from clansqt.core.wording import counted
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import SelectMode
from clansqt.gui.selection.table import ItemTable
from clansqt.gui.toolkit.controls import Choice, action_button
from clansqt.gui.toolkit.widgets import STRETCH, column, named, plain_label, row
from clansqt.model.arrays import NO_ROWS, Rows
from clansqt.model.document import Document
from clansqt.workflows.selecting import matching

_TYPING_PAUSE_MS = 150
_MODES: dict[str, SelectMode] = {
    "Select": "replace",
    "Add to selection": "add",
    "Narrow selection": "intersect",
    "Deselect": "subtract",
}
_BUTTONS = (
    "select.list",
    "select.invert",
    "select.neighbours",
    "select.connected",
    "subset.enter",
    "subset.leave",
)


def texts_of(document: Document, attribute: str | None) -> Sequence[str]:
    return document.names if attribute is None else document.attribute(attribute).texts()


class SelectionPanel(QWidget):
    def __init__(self, shell: Shell):
        super().__init__()
        self._workbench = workbench = shell.workbench
        self._searching = Latest(workbench.jobs, "Searching")
        self._gesture: object = None
        self._before = self._shown = NO_ROWS
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._search)
        self.search = named(QLineEdit(placeholderText="Search", clearButtonEnabled=True), "Search")
        self.search.textEdited.connect(lambda text: self._pause.start() if text else self._search())
        self.search.returnPressed.connect(self._search)
        self.match_case = self._switch("Aa", "Match case")
        self.pattern = self._switch(".*", "Regular expression")
        self.field = Choice("Column to search")
        self.field.activated.connect(self._search)
        self.mode = Choice("What a search does")
        self.mode.addItems(list(_MODES))
        self.outcome = plain_label(role="hint")
        self.table = ItemTable(workbench, shell.action("select.copy").trigger)
        self.selected_only = QCheckBox("List only the selection")
        self.selected_only.toggled.connect(self.table.items.set_selected_only)
        self.setLayout(
            column(
                row(self.search, self.match_case, self.pattern),
                row(self.mode, self.field),
                self.outcome,
                self.table,
                self.selected_only,
                row(*(action_button(shell.action(name)) for name in _BUTTONS), STRETCH),
                margin=10,
            )
        )
        self._tell("")
        workbench.changed.connect(self._follow)
        self._follow(frozenset({"attributes"}))

    def _switch(self, text: str, name: str) -> QToolButton:
        switch = named(QToolButton(), name)
        switch.setText(text)
        switch.setToolTip(name)
        switch.setCheckable(True)
        switch.toggled.connect(self._search)
        return switch

    def _follow(self, changed: frozenset[str]) -> None:
        if "names" in changed:
            self._searching.cancel()
            self._gesture = None
            self.search.clear()
            self._tell("")
        if "attributes" in changed:
            chosen = self.field.currentData()
            self.field.clear()
            self.field.addItem("by name")
            for name in self._workbench.document.attribute_names:
                self.field.addItem(f"by {name}", name)
            self.field.setCurrentIndex(max(self.field.findData(chosen), 0))

    def _search(self) -> None:
        self._pause.stop()
        self._searching.cancel()
        document, query, attribute = self._workbench.document, self.search.text(), self.field.currentData()
        options = {"pattern": self.pattern.isChecked(), "match_case": self.match_case.isChecked()}
        if not query:
            self._gesture = None
            self._tell("")
            return
        self._searching.request(
            lambda: matching(texts_of(document, attribute), query, **options),
            self._select,
            lambda error: self._tell(str(error)) if isinstance(error, UserError) else self._workbench.fail(error),
        )

    def _select(self, rows: Rows) -> None:
        """While a query is being typed, each result applies to the selection from before the first letter."""
        workbench = self._workbench
        if self._gesture is None or workbench.selection is not self._shown:
            self._gesture, self._before = object(), workbench.selection
        workbench.select(rows, _MODES[self.mode.currentText()], gesture=self._gesture, start=self._before)
        self._shown = workbench.selection
        self.selected_only.setChecked(True)
        self._tell(counted(len(rows), "match", "matches"))

    def _tell(self, text: str) -> None:
        self.outcome.setText(text)
        self.outcome.setVisible(bool(text))
