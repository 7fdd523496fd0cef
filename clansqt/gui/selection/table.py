"""The table of items. Qt's own selection slows down with scattered rows, so the workbench's is painted."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QApplication

from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.workbench import SelectMode, Workbench
from clansqt.gui.toolkit.controls import ListTable
from clansqt.gui.toolkit.widgets import plain_tip
from clansqt.model.arrays import NO_ROWS, Rows, as_rows, mask_of
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document

Role = Qt.ItemDataRole
Modifier = Qt.KeyboardModifier
Index = QModelIndex | QPersistentModelIndex
_NO_PARENT = QModelIndex()
_COLUMN_WIDTH = 150
_GROUP_COLUMN = 1


def columns_of(document: Document) -> list[Attribute]:
    groups = document.groups
    titles = np.array([*(group.name for group in groups.groups), ""], dtype=object)
    return [
        Attribute.of_texts("Name", document.names),
        Attribute("Group", titles[groups.owners(document.size, with_hidden=True)]),
        *map(document.attribute, document.attribute_names),
        Attribute("Number", np.arange(document.size, dtype=float)),
    ]


def sorted_rows(column: Attribute, rows: Rows, descending: bool) -> Rows:
    """Missing values come last either way."""
    values = column.values[rows]
    if column.is_numeric:
        return rows[np.argsort(-values if descending else values, kind="stable")]
    folded = [text.casefold() for text in values]
    order = as_rows(sorted(range(len(rows)), key=folded.__getitem__, reverse=descending))
    return rows[order[np.argsort(values[order] == "", kind="stable")]]


class ItemModel(QAbstractTableModel):
    def __init__(self, workbench: Workbench):
        super().__init__()
        self.columns: list[Attribute] = []
        self.rows = self._sorted = NO_ROWS
        """The document rows that are listed, in their order."""
        self.selected_only = False
        self._workbench = workbench
        self._selected = np.zeros(0, dtype=bool)
        self._order: tuple[int, bool] | None = None
        self._arranging = Latest(workbench.jobs, "Sorting")
        workbench.changed.connect(self._follow)
        workbench.selection_changed.connect(self._show_selection)
        self._arrange()

    def set_selected_only(self, selected_only: bool) -> None:
        self.selected_only = selected_only
        self._list(self.columns)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = (column, order == Qt.SortOrder.DescendingOrder) if column >= 0 else None
        self._arrange()

    def _follow(self, changed: frozenset[str]) -> None:
        if "names" in changed:
            self._sorted = NO_ROWS
            self._list([])
        if changed & {"names", "attributes", "group_sets", "active_set", "scope"}:
            self._arrange()

    def _arrange(self) -> None:
        document, order = self._workbench.document, self._order

        def work() -> tuple[list[Attribute], Rows]:
            columns = columns_of(document)
            if order is None or order[0] >= len(columns):
                return columns, document.rows
            return columns, sorted_rows(columns[order[0]], document.rows, order[1])

        def show(arranged: tuple[list[Attribute], Rows]) -> None:
            columns, self._sorted = arranged
            self._list(columns)

        self._arranging.cancel()
        self._arranging.request(work, show)

    def _list(self, columns: list[Attribute]) -> None:
        self.beginResetModel()
        self.columns = columns
        self._selected = mask_of(self._workbench.selection, self._workbench.document.size)
        self.rows = self._sorted[self._selected[self._sorted]] if self.selected_only else self._sorted
        self.endResetModel()

    def _show_selection(self) -> None:
        if self.selected_only:
            self._list(self.columns)
        elif len(self.rows):
            self._selected = mask_of(self._workbench.selection, self._workbench.document.size)
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.rows) - 1, len(self.columns) - 1))

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.columns[section].name
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.BackgroundRole:
            return QApplication.palette().highlight() if self._selected[self.rows[index.row()]] else None
        if role in (Role.DisplayRole, Role.ToolTipRole):
            text = self.columns[index.column()].text(self.rows[index.row()])
            return text if role == Role.DisplayRole else plain_tip(text)
        return None


class ItemTable(ListTable):
    def __init__(self, workbench: Workbench, copy: Callable[[], object]):
        super().__init__("Items")
        self.items = ItemModel(workbench)
        self.items.setParent(self)
        self._workbench, self._copy = workbench, copy
        self._anchor = 0
        self._gesture = object()
        self.setModel(self.items)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        header = self.horizontalHeader()
        header.setDefaultSectionSize(_COLUMN_WIDTH)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        workbench.selection_changed.connect(self._reveal_selection)
        self.items.modelReset.connect(self._share_width)

    def _reveal_selection(self) -> None:
        """Scroll to what was selected elsewhere, unless some of it is in sight."""
        if self.hasFocus() or self.items.selected_only:
            return
        places = np.flatnonzero(np.isin(self.items.rows, self._workbench.selection))
        top, bottom = self.rowAt(0), self.rowAt(self.viewport().height() - 1)
        if len(places) and bottom >= 0 and not ((top <= places) & (places < bottom)).any():
            self.verticalScrollBar().setValue(int(places[0]) - (bottom - top) // 2)

    def _share_width(self) -> None:
        """With no groups or attributes to show, the names, which are often long, get their room."""
        document = self._workbench.document
        only_names = not (document.groups.groups or document.attributes)
        self.setColumnHidden(_GROUP_COLUMN, not document.groups.groups)
        if self.columnWidth(0) in (_COLUMN_WIDTH, 2 * _COLUMN_WIDTH):
            self.setColumnWidth(0, _COLUMN_WIDTH * (2 if only_names else 1))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._gesture = object()
        self._choose(self.indexAt(event.position().toPoint()).row(), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        place = self.indexAt(event.position().toPoint()).row()
        if event.buttons() and place != self._anchor and not self.items.selected_only:
            self._choose(place, event.modifiers() | Modifier.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.key() == Qt.Key.Key_Space:
            self._gesture = object()
            self._choose(before, Modifier.ControlModifier)
        else:
            super().keyPressEvent(event)
            only_looking = self.items.selected_only or event.modifiers() & Modifier.ControlModifier
            if self.currentIndex().row() != before and not only_looking:
                self._choose(self.currentIndex().row(), event.modifiers())

    def _choose(self, place: int, modifiers: Qt.KeyboardModifier) -> None:
        extends, toggles = modifiers & Modifier.ShiftModifier, modifiers & Modifier.ControlModifier
        if place < 0:
            return
        if not extends:
            self._anchor = place
        # In a list of the selection alone, a plain click would empty the list of all else.
        if self.items.selected_only and not (extends or toggles):
            return
        low, high = sorted((self._anchor, place))
        mode: SelectMode = "replace" if not toggles else "add" if extends else "toggle"
        self._workbench.select(self.items.rows[low : high + 1], mode, gesture=self._gesture)
