"""How a table was understood, for the user to check and correct."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QAbstractItemView, QMenu, QWidget

from clansqt.formats.questions import Preview
from clansqt.formats.tabular.arrangements import ARRANGEMENTS, GRIDS, SHARED_ROLES
from clansqt.gui.data.parts import CellView, Picker, form
from clansqt.gui.toolkit.widgets import column
from clansqt.model.recipe import ReadOptions

_ROLE = 2
_CORNER = 12


class TableForm(QWidget):
    def __init__(self, answer: Callable[[str, object], object]):
        super().__init__()
        self._answer = answer
        self._preview, self._chosen = Preview(ReadOptions()), ReadOptions()
        self.sheet = Picker("Sheet", partial(answer, "sheet"))
        self.arrangement = Picker("Holds", partial(answer, "arrangement"), "How the table is arranged.")
        self.orientation = Picker("Languages", partial(answer, "transposed"), "Which way the table runs.")
        self._form = form(("Sheet", self.sheet), ("Holds", self.arrangement), ("Languages", self.orientation))
        self.columns = CellView("Columns and their roles", 5)
        self.columns.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.columns.clicked.connect(self._offer_roles)
        self.columns.activated.connect(self._offer_roles)
        self.role_menu = QMenu(self)
        self.setLayout(column(self._form, self.columns))

    def show_preview(self, preview: Preview, chosen: ReadOptions) -> None:
        """`chosen` holds the user's own answers."""
        self._preview, self._chosen, decided = preview, chosen, preview.decided
        self.sheet.offer({name: name for name in preview.sheets}, decided.sheet)
        self.arrangement.offer(ARRANGEMENTS, decided.arrangement)
        self.orientation.offer({False: "One in each row", True: "One in each column"}, decided.transposed)
        self._form.setRowVisible(self.sheet, len(preview.sheets) > 1)
        self._form.setRowVisible(self.orientation, decided.arrangement in GRIDS or decided.transposed is not None)
        if not decided.roles:
            self.columns.show_cells(preview.header[:_CORNER], preview.rows, scrolls=True)
            return
        rows = [
            (
                heading,
                ", ".join(filter(None, (cells[at] for cells in preview.rows))),
                f"{preview.roles[role]} ▾",
            )
            for at, (heading, role) in enumerate(decided.roles.items())
        ]
        self.columns.show_cells(("Column", "First cells", "Role"), rows, scrolls=False)

    def _offer_roles(self, index: QModelIndex) -> None:
        if not self._preview.decided.roles or self.role_menu.isVisible():
            return
        heading, current = list(self._preview.decided.roles.items())[index.row()]
        self.role_menu.clear()
        group = QActionGroup(self.role_menu)
        for role, label in self._preview.roles.items():
            action = self.role_menu.addAction(label, partial(self._assign, heading, role))
            action.setCheckable(True)
            action.setChecked(role == current)
            group.addAction(action)
        corner = self.columns.visualRect(index.siblingAtColumn(_ROLE)).bottomLeft()
        self.role_menu.popup(self.columns.viewport().mapToGlobal(corner))

    def _assign(self, heading: str, role: str) -> None:
        others = {name: each for name, each in self._chosen.roles.items() if each != role or role in SHARED_ROLES}
        self._answer("roles", others | {heading: role})
