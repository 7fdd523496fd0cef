"""Small pieces of the Data panel."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QFormLayout, QLabel, QLayout, QWidget

from clansqt.gui.toolkit.controls import Choice, ListTable
from clansqt.gui.toolkit.widgets import plain_label, plain_tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class Picker(Choice):
    """Chooses among values by their labels."""

    def __init__(self, name: str, picked: Callable[[Any], object], tip: str = ""):
        super().__init__(name)
        self._values: list[Any] = []
        self._current = -1
        self._picked = picked
        self.setToolTip(plain_tip(tip))
        self.setPlaceholderText("Choose…")
        self.activated.connect(self._pick)

    def offer(self, labels: Mapping[Any, str], current: object) -> None:
        if list(labels) != self._values or [self.itemText(at) for at in range(self.count())] != [*labels.values()]:
            self._values = list(labels)
            self.clear()
            self.addItems(list(labels.values()))
        self._current = self._values.index(current) if current in self._values else -1
        self.setCurrentIndex(self._current)

    def _pick(self, place: int) -> None:
        if place != self._current:
            self._current = place
            self._picked(self._values[place])


class Cells(QAbstractTableModel):
    """Text, shown as it is."""

    def __init__(self, parent: QWidget):
        super().__init__(parent)
        self.header: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()

    def show(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.beginResetModel()
        self.header, self.rows = header, rows
        self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        text = self.rows[index.row()][index.column()]
        return text if role == Role.DisplayRole else plain_tip(text)

    def headerData(self, place: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> str | None:
        if orientation != Qt.Orientation.Horizontal or role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        return self.header[place] if role == Role.DisplayRole else plain_tip(self.header[place])


class CellView(ListTable):
    """A compact table that is as tall as its rows, up to `most` of them."""

    def __init__(self, name: str, most: int):
        super().__init__(name)
        self.setAlternatingRowColors(True)
        self.cells = Cells(self)
        self._most = most
        self.setModel(self.cells)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(40)
        header.setMaximumSectionSize(12 * self.fontMetrics().height())
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)

    def show_cells(self, header: Sequence[str], rows: Sequence[Sequence[str]], *, scrolls: bool) -> None:
        """Columns that do not scroll sideways share the width."""
        if (header, rows) == (self.cells.header, self.cells.rows):
            return
        position = self.verticalScrollBar().value() if header == self.cells.header else 0
        self.cells.show(header, rows)
        heading = self.horizontalHeader()
        heading.setSectionResizeMode(heading.ResizeMode.Interactive if scrolls else heading.ResizeMode.Stretch)
        if scrolls:
            heading.setStretchLastSection(False)
            self.resizeColumnsToContents()
            heading.setStretchLastSection(True)
        self._fit_height()
        self.verticalScrollBar().setValue(position)

    def _fit_height(self) -> None:
        lines = min(len(self.cells.rows), self._most) * self.verticalHeader().defaultSectionSize()
        bar = self.horizontalScrollBar()
        edges = self.horizontalHeader().sizeHint().height() + 2 * self.frameWidth() + 2
        self.setFixedHeight(lines + edges + bar.sizeHint().height() * (bar.maximum() > 0))


def narrow_label(text: str = "", role: str | None = None) -> QLabel:
    """A long word in it does not widen the panel."""
    label = plain_label(text, role)
    label.setMinimumWidth(1)
    return label


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    for text, field in rows:
        # Forms below each other line up.
        label = plain_label(text, wrap=False)
        label.setMinimumWidth(label.fontMetrics().horizontalAdvance("Languages"))
        layout.addRow(label, field)
    return layout


def replace_content(layout: QLayout, *widgets: QWidget) -> None:
    while item := layout.takeAt(0):
        if old := item.widget():
            old.hide()
            old.deleteLater()
    for widget in widgets:
        layout.addWidget(widget)
