"""What the user is asked when a set of groups is made, with a preview of the groups."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtGui import QColor, QHideEvent, QIcon, QPixmap
from PySide6.QtWidgets import QFormLayout, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from clansqt.core.wording import counted
from clansqt.gui.frame.jobs import Jobs, Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.controls import Choice, Counter
from clansqt.gui.toolkit.file_dialogs import ask_open_paths
from clansqt.gui.toolkit.preferences import preference
from clansqt.gui.toolkit.widgets import button, column, named, plain_label, plain_tip, row
from clansqt.model.document import Document
from clansqt.model.groups import GroupSet, groups_by_label
from clansqt.workflows.attributes import informative_column
from clansqt.workflows.grouping import MAX_RANGES, PATTERNS, column_groups, labels_by_pattern, likely_pattern
from clansqt.workflows.taxonomy import DEFAULT_RANK, RANKS

_PREVIEWED_GROUPS = 200
_MOST_SINGLE_NUMBERS = 20


class Preview(QWidget):
    """Lists the groups that a choice would make. They are made off the GUI thread."""

    def __init__(self, jobs: Jobs, names: Sequence[str]):
        super().__init__()
        self._latest, self._names = Latest(jobs), names
        self.table = named(QTreeWidget(), "Preview")
        self.table.setRootIsDecorated(False)
        self.table.setHeaderLabels(["Group", "Items", "For example"])
        self.table.setColumnWidth(0, 220)
        self.table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.table.setMinimumSize(620, 260)
        self.summary = plain_label(role="hint")
        self.setLayout(column(self.table, self.summary))

    def request(self, make: Callable[[], GroupSet]) -> None:
        self._latest.cancel()
        self._latest.request(make, self._show, self._explain)

    def hideEvent(self, _: QHideEvent) -> None:
        self._latest.cancel()

    def _show(self, groups: GroupSet) -> None:
        self.table.clear()
        for group in groups.groups[:_PREVIEWED_GROUPS]:
            item = QTreeWidgetItem([group.name[:200], f"{len(group.rows):,}", self._names[group.rows[0]][:200]])
            swatch = QPixmap(10, 10)
            swatch.fill(QColor(*group.look.colour))
            item.setIcon(0, QIcon(swatch))
            self.table.addTopLevelItem(item)
        count, size = len(groups.groups), len(self._names)
        grouped = sum(len(group.rows) for group in groups.groups)
        if count:
            self.summary.setText(f"{grouped:,} of {size:,} items, in {counted(count, 'group')}.")
        else:
            self.summary.setText(f"No item gets a group. The first name is: {self._names[0][:200]}")

    def _explain(self, error: Exception) -> None:
        self.table.clear()
        self.summary.setText(str(error))


class ColumnForm(QWidget):
    def __init__(self, jobs: Jobs, document: Document, columns: Sequence[str]):
        super().__init__()
        self._document = document
        self.column, self.ranges = Choice("Column"), Counter("Ranges", 1, MAX_RANGES)
        self.column.addItems(columns)
        offered = [each for each in document.attributes if each.name in columns]
        self.column.setCurrentText(informative_column(offered) or columns[0])
        self.ranges.setSpecialValueText("A group for each value")
        self.ranges.setToolTip(plain_tip("Divide the numbers into this many ranges with about as many items each."))
        self.preview = Preview(jobs, document.names)
        self._rows = QFormLayout()
        self._rows.addRow("Column", self.column)
        self._rows.addRow("Ranges", self.ranges)
        self.setLayout(column(self._rows, self.preview))
        self.column.currentTextChanged.connect(self._follow_column)
        self.ranges.valueChanged.connect(self._preview)
        self._follow_column()

    def choice(self) -> tuple[str, int]:
        return self.column.currentText(), self.ranges.value() if self.ranges.value() > 1 else 0

    def _follow_column(self) -> None:
        attribute = self._document.attribute(self.column.currentText())
        self._rows.setRowVisible(self.ranges, attribute.is_numeric)
        many = attribute.is_numeric and len(np.unique(attribute.values)) > _MOST_SINGLE_NUMBERS
        self.ranges.setValue(5 if many else 1)
        self._preview()

    def _preview(self) -> None:
        document, choice = self._document, self.choice()
        self.preview.request(lambda: column_groups(document, *choice))


class PatternForm(QWidget):
    def __init__(self, jobs: Jobs, names: Sequence[str]):
        super().__init__()
        self._names = names
        self.preset, self.pattern = Choice("Part of the name"), named(QLineEdit(), "Pattern")
        for title, pattern in PATTERNS.items():
            self.preset.addItem(title, pattern)
        self.preset.setPlaceholderText("Your own pattern")
        self.preview = Preview(jobs, names)
        rows = QFormLayout()
        rows.addRow("Part of the name", self.preset)
        rows.addRow("Pattern", self.pattern)
        rows.addRow("", plain_label("A regular expression. What its parentheses capture names the group.", "hint"))
        self.setLayout(column(rows, self.preview))
        self.preset.activated.connect(lambda: self.pattern.setText(self.preset.currentData()))
        self.pattern.textChanged.connect(self._preview)
        self.pattern.setText(likely_pattern(names))

    def _preview(self, pattern: str) -> None:
        names = self._names
        self.preset.setCurrentIndex(self.preset.findData(pattern))
        self.preview.request(lambda: groups_by_label("", labels_by_pattern(names, pattern)))


class TaxonomyForm(QWidget):
    def __init__(self, shell: Shell):
        super().__init__()
        self.place = named(QLineEdit(preference("taxdump", "")), "Taxonomy files")
        self.place.setPlaceholderText("taxdump.tar.gz, or its folder")
        self.place.setMinimumWidth(300)
        self.rank, self.source = Choice("Rank"), Choice("Organisms from")
        for rank in RANKS:
            self.rank.addItem(rank.capitalize(), rank)
        self.rank.setCurrentText(DEFAULT_RANK.capitalize())
        self.source.addItem("The names: [organism], OS=, OX= or TaxID=", None)
        for attribute in shell.workbench.document.attributes:
            self.source.addItem(f"The column “{attribute.name}”", attribute.name)

        def browse() -> None:
            for path in ask_open_paths(shell, "Choose NCBI's taxdump", "Taxonomy (*.gz *.tar *.zip names.dmp)"):
                self.place.setText(str(path))

        about = (
            "Download taxdump.tar.gz from ftp.ncbi.nlm.nih.gov/pub/taxonomy once; it need not be unpacked. "
            "Every rank also becomes a column, to search, select and group by."
        )
        rows = QFormLayout()
        rows.addRow("Taxonomy files", row(self.place, button("Choose…", browse)))
        rows.addRow("Organisms from", self.source)
        rows.addRow("Group by", self.rank)
        self.setLayout(column(rows, plain_label(about, "hint")))
