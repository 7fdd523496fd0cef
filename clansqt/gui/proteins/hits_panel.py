"""Hits along a sequence: how many cover each residue, by group. Picking a region selects its hits."""

import textwrap
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from clansqt.core.wording import counted
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.proteins.coverage_plot import Band, CoveragePlot
from clansqt.gui.toolkit.controls import Counter
from clansqt.gui.toolkit.widgets import STRETCH, column, plain_label, plain_tip, row
from clansqt.measures.search.screening import MAX_RESIDUES, bare
from clansqt.model.document import Document

if TYPE_CHECKING:
    from clansqt.measures.search.matches import Coverage

_OTHERS = (160, 165, 175, 255)
_MOST_GROUPS = 20
_MOST_STEPS = 600
_ASK = "Select one sequence to see which of its parts the sequences linked to it cover."


def _coverage(document: Document, query: int) -> "Coverage":
    from clansqt.measures.search.matches import coverage
    from clansqt.workflows.extending import search_settings

    edges, place, sequences = document.edges, np.searchsorted(document.rows, query), document.sequences or ()
    rows = document.rows[np.r_[edges.first[edges.second == place], edges.second[edges.first == place]]]
    targets = [bare(sequences[each])[:MAX_RESIDUES] for each in rows]
    return coverage(bare(sequences[query])[:MAX_RESIDUES], rows, targets, search_settings(document).scoring)


def _bands(coverage: "Coverage", document: Document) -> list[Band]:
    """Stacked from the group with most hits upwards."""
    owners = document.groups.owners(document.size)[coverage.rows]
    groups, counts = np.unique(owners[owners >= 0], return_counts=True)
    residues = np.unique(np.linspace(0, coverage.length - 1, _MOST_STEPS).round().astype(int))
    stacked, bands = np.zeros(len(owners), bool), []
    for group in groups[np.argsort(-counts, kind="stable")][:_MOST_GROUPS]:
        stacked |= owners == group
        bands.append(Band(document.groups.groups[group].look.colour, coverage.depth(stacked)[residues] * 1.0))
    return bands if stacked.all() else [*bands, Band(_OTHERS, coverage.depth()[residues] * 1.0)]


class HitsPanel(QWidget):
    """Follows a selection of one item, but not the selections that it makes itself."""

    def __init__(self, workbench: Workbench):
        super().__init__()
        self._workbench = workbench
        self._latest = Latest(workbench.jobs, "Aligning the hits")
        self._query: int | None = None
        self._coverage: Coverage | None = None
        self._is_selecting = False
        self.heading, self.status = plain_label(role="heading"), plain_label(_ASK, "hint")
        self.plot = CoveragePlot()
        self.first, self.last = Counter("First residue", 1, 1), Counter("Last residue", 1, 1)
        self._details = QWidget()
        ends = row(plain_label("From", wrap=False), self.first, plain_label("to", wrap=False), self.last, STRETCH)
        self._details.setLayout(column(self.plot, ends))
        self.setLayout(column(self.heading, self._details, self.status, STRETCH, margin=10))
        self.plot.picked.connect(self._pick)
        for counter in self.first, self.last:
            counter.valueChanged.connect(self._pick_typed)
        workbench.selection_changed.connect(self._follow_selection)
        workbench.changed.connect(self._follow_document)

    def showEvent(self, _: QShowEvent) -> None:
        if len(self._workbench.selection) == 1:
            self._query = int(self._workbench.selection[0])
        self._align()

    def hideEvent(self, _: QHideEvent) -> None:
        self._latest.cancel()

    def _follow_selection(self) -> None:
        selection = self._workbench.selection
        if len(selection) == 1 and not self._is_selecting and selection[0] != self._query:
            self._query = int(selection[0])
            self._align()

    def _follow_document(self, changed: frozenset[str]) -> None:
        if "names" in changed or ("scope" in changed and self._query not in self._workbench.document.rows):
            self._query = None
        if changed & {"names", "pairs", "rule", "scope"}:
            self._align()
        elif changed & {"group_sets", "active_set"}:
            self._draw()

    def _align(self) -> None:
        document, query = self._workbench.document, self._query
        self._latest.cancel()
        self._coverage = self.plot.region = None
        self._details.hide()
        self.heading.setVisible(query is not None)
        if query is None:
            self.status.setText(_ASK if document.sequences else "This map has no sequences.")
            return
        name = document.names[query]
        # Without a chance to break, a long accession would widen the panel.
        shown = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, 440)
        self.heading.setText("\u200b".join(textwrap.wrap(shown, 20, drop_whitespace=False)))
        self.heading.setToolTip(plain_tip(name))
        has_sequence = document.sequences and bare(document.sequences[query])
        self.status.setText("Aligning…" if has_sequence else "This item has no sequence.")
        if has_sequence and self.isVisible():
            self._latest.request(lambda: _coverage(document, query), self._show)

    def _show(self, coverage: "Coverage") -> None:
        if not len(coverage.rows):
            self.status.setText("No sequence is linked to it at this cutoff.")
            return
        self._coverage = coverage
        self._draw()
        self._show_ends(1, coverage.length)
        hits = counted(len(coverage.rows), "hit")
        self.status.setText(f"{hits} at this cutoff. Drag over a region to select its hits.")
        self._details.show()

    def _draw(self) -> None:
        if self._coverage:
            self.plot.show_bands(self._coverage.length, _bands(self._coverage, self._workbench.document))

    def _show_ends(self, first: int, last: int) -> None:
        for counter, value in (self.first, first), (self.last, last):
            counter.blockSignals(True)
            counter.setMaximum(self.plot.length)
            counter.setValue(value)
            counter.blockSignals(False)

    def _pick_typed(self) -> None:
        first, last = sorted((self.first.value(), self.last.value()))
        self._pick(first, last, None)

    def _pick(self, first: int, last: int, gesture: object) -> None:
        if not self._coverage:
            return
        rows = self._coverage.covering(first - 1, last)
        self._show_ends(first, last)
        self.plot.region = first, last
        self.plot.update()
        self.status.setText(f"{len(rows):,} of {len(self._coverage.rows):,} hits cover this region and are selected.")
        self._is_selecting = True
        try:
            self._workbench.select(rows, gesture=gesture)
        finally:
            self._is_selecting = False
