"""The list of the active set's groups."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QHeaderView

from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.groups.edits import GroupEdits
from clansqt.gui.selection.table import Index, Role
from clansqt.gui.toolkit.controls import ListTable
from clansqt.gui.toolkit.editors import pick_colour
from clansqt.gui.toolkit.marker_icon import marker_icon
from clansqt.gui.toolkit.widgets import plain_tip
from clansqt.model.arrays import mask_of
from clansqt.model.groups import Group

SHOWN, MARKER, NAME, COUNT = range(4)
_HINTS = {SHOWN: "Show or hide", MARKER: "Click to change the colour"}
_NO_PARENT = QModelIndex()


class GroupModel(QAbstractTableModel):
    def __init__(self, workbench: Workbench, edits: GroupEdits):
        super().__init__()
        self.groups: tuple[Group, ...] = ()
        self._workbench, self._edits = workbench, edits
        self._selected = np.zeros(0, dtype=bool)
        self._set = -1
        workbench.changed.connect(self._follow)
        workbench.selection_changed.connect(self._refresh)
        self._refresh()

    def _follow(self, changed: frozenset[str]) -> None:
        if changed & {"group_sets", "active_set", "names"}:
            self._refresh()

    def _refresh(self) -> None:
        document = self._workbench.document
        self._selected = mask_of(self._workbench.selection, document.size)
        if len(self._edits.groups) != len(self.groups) or document.active_set != self._set:
            self.beginResetModel()
            self.groups, self._set = self._edits.groups, document.active_set
            self.endResetModel()
        elif self.groups:
            self.groups = self._edits.groups
            self.dataChanged.emit(self.index(0, 0), self.index(len(self.groups) - 1, COUNT))

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.groups)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else COUNT + 1

    def flags(self, index: Index) -> Qt.ItemFlag:
        extra = {SHOWN: Qt.ItemFlag.ItemIsUserCheckable, NAME: Qt.ItemFlag.ItemIsEditable}
        return super().flags(index) | extra.get(index.column(), Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        group, column = self.groups[index.row()], index.column()
        if role == Role.CheckStateRole and column == SHOWN:
            return Qt.CheckState.Unchecked if group.look.hidden else Qt.CheckState.Checked
        if role == Role.DecorationRole and column == MARKER:
            return marker_icon(group.look.colour, group.look.shape, group.look.outline)
        if role in (Role.DisplayRole, Role.EditRole) and column == NAME:
            return group.name
        if role == Role.ToolTipRole:
            found = "" if group.confidence is None else f"\nFound in {group.confidence:.0%} of the replicates"
            return _HINTS.get(column) or plain_tip(group.name + found)
        if column != COUNT:
            return None
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role in (Role.DisplayRole, Role.ForegroundRole):
            selected, palette = np.count_nonzero(self._selected[group.rows]), QApplication.palette()
            if role == Role.ForegroundRole:
                return palette.accent() if selected else palette.placeholderText()
            return f"{selected:,} / {len(group.rows):,}" if selected else f"{len(group.rows):,}"
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self._edits.set_hidden([index.row()], Qt.CheckState(value) == Qt.CheckState.Unchecked)
        else:
            self._edits.rename(index.row(), value)
        return True


class GroupTable(ListTable):
    def __init__(self, workbench: Workbench, edits: GroupEdits):
        super().__init__("Groups")
        self._edits = edits
        self.groups = GroupModel(workbench, edits)
        self.groups.setParent(self)
        self.setModel(self.groups)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.setMinimumHeight(140)
        header = self.horizontalHeader()
        header.hide()
        header.setMinimumSectionSize(20)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        header.resizeSection(SHOWN, 24)
        header.resizeSection(MARKER, 24)
        self._fit_counts()
        self.groups.modelReset.connect(self._fit_counts)
        self.groups.dataChanged.connect(self._fit_counts)
        self.clicked.connect(lambda index: self.recolour() if index.column() == MARKER else None)

    def _fit_counts(self) -> None:
        most = max((len(group.rows) for group in self.groups.groups), default=0)
        self.setColumnWidth(COUNT, self.fontMetrics().horizontalAdvance(f" {most:,} / {most:,} ") + 4)

    @property
    def chosen(self) -> list[int]:
        spans = self.selectionModel().selection()
        return sorted({at for span in spans for at in range(span.top(), span.bottom() + 1)})  # type: ignore[attr-defined]

    def choose(self, chosen: list[int]) -> None:
        spans = QItemSelection()
        for run in np.split(chosen, np.flatnonzero(np.diff(chosen) > 1) + 1) if chosen else ():
            spans.select(self.groups.index(run[0], 0), self.groups.index(run[-1], COUNT))
        if chosen:
            self.setCurrentIndex(self.groups.index(chosen[0], NAME))
        self.selectionModel().select(spans, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def rename(self) -> None:
        if chosen := self.chosen:
            self.setFocus()
            self.edit(self.groups.index(chosen[0], NAME))

    def recolour(self) -> None:
        chosen = self.chosen
        if chosen and (colour := pick_colour(self, "Group colour", self.groups.groups[chosen[0]].look.colour)):
            self._edits.restyle("Recolour group", chosen, colour=colour)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        chosen = self.chosen
        if chosen and event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._edits.delete(chosen)
        elif chosen and event.key() == Qt.Key.Key_Space:
            self._edits.set_hidden(chosen, not self.groups.groups[chosen[0]].look.hidden)
        else:
            super().keyPressEvent(event)
