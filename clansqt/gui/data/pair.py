"""Two selected items: their value, and the evidence behind it."""

import math
from typing import TYPE_CHECKING, Any

from PySide6.QtGui import QFont, QFontDatabase, QShowEvent
from PySide6.QtWidgets import QFrame

from clansqt.core.errors import UserError
from clansqt.core.wording import cut_short
from clansqt.gui.data.importer import Importer, read_findings
from clansqt.gui.data.parts import CellView, narrow_label
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.widgets import column, plain_tip
from clansqt.model.document import Document

if TYPE_CHECKING:
    from clansqt.gui.data.findings import Findings
    from clansqt.measures.measure import Evidence

    Explanation = tuple[Findings, tuple[int, int], Evidence | None]

_LONGEST_NAME = 28


class PairView(QFrame):
    def __init__(self, workbench: Workbench, importer: Importer):
        super().__init__()
        self._workbench, self._importer = workbench, importer
        self._latest = Latest(workbench.jobs)
        self._shown: tuple[Any, ...] = ()
        self.names, self.value, self.summary = narrow_label(), narrow_label(), narrow_label(role="hint")
        self.names.setStyleSheet("font-weight: 600")
        self.setObjectName("pair")
        self.setStyleSheet("#pair { background: palette(base); border: 1px solid palette(mid); border-radius: 5px }")
        self.table = CellView("Evidence", 9)
        self.alignment: Any = None
        self._layout = column(self.names, self.value, self.summary, self.table, margin=8)
        self.setLayout(self._layout)
        workbench.selection_changed.connect(self.refresh)
        importer.changed.connect(self.refresh)
        self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def refresh(self) -> None:
        workbench = self._workbench
        has_pair = workbench.is_open and len(workbench.selection) == 2 and not self._importer.is_waiting
        if has_pair == self.isHidden():
            self.setVisible(has_pair)
        if not has_pair or not self.isVisible():
            self._latest.cancel()
            self._shown = ()
            return
        document, (first, second) = workbench.document, workbench.selection.tolist()
        if self._shown == (shown := (document.pairs, document.recipe, first, second)):
            return
        self._shown = shown
        names = [document.names[first], document.names[second]]
        joint = " and " if max(map(len, names)) <= _LONGEST_NAME else "\n"
        self.names.setText(joint.join(cut_short(name, _LONGEST_NAME) for name in names))
        self.names.setToolTip(plain_tip("\n".join(names)))
        value = document.pairs.value(first, second)
        self.value.setText(
            "This pair has no value." if math.isnan(value) else f"{document.pairs.kind.label}: {value:.6g}"
        )
        self._latest.cancel()
        recipe = document.recipe
        self._say("")
        if document.sequences and document.sequences[first] and document.sequences[second]:
            self._latest.request(lambda: _aligned(document, first, second), self._show_alignment, self._fail)
        elif recipe and recipe.measure:
            self._say("Looking at the data…")
            findings = self._importer.findings(recipe)
            self._latest.request(lambda: _explained(document, findings, first, second), self._show, self._fail)

    def _say(self, text: str) -> None:
        self.summary.setText(text)
        self.summary.setVisible(bool(text))
        self.table.hide()
        if self.alignment:
            self.alignment.hide()

    def _show(self, explanation: "Explanation") -> None:
        findings, rows, evidence = explanation
        if self._importer.findings(findings.recipe) is None:
            self._importer.remember(findings)
        self._show_evidence(evidence, self.font())
        if _is_about_word_order(self._workbench.document):
            if self.alignment is None:
                from clansqt.gui.alignment import AlignmentEvidence

                self.alignment = AlignmentEvidence(self._workbench)
                self._layout.addWidget(self.alignment)
            self.alignment.show()
            self.alignment.show_pair(findings.dataset, *rows)

    def _show_alignment(self, evidence: "Evidence | None") -> None:
        self._show_evidence(evidence, QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))

    def _show_evidence(self, evidence: "Evidence | None", font: QFont) -> None:
        self._say(evidence.summary if evidence else "")
        if evidence:
            self.table.setFont(font)
            self.table.show_cells(evidence.columns, evidence.rows, scrolls=len(evidence.columns) > 3)
            self.table.setVisible(bool(evidence.rows))

    def _fail(self, error: Exception) -> None:
        self._say(f"The evidence needs the source data. {error}" if isinstance(error, UserError) else "")
        if not isinstance(error, UserError):
            self._workbench.fail(error)


def _is_about_word_order(document: Document) -> bool:
    return bool(document.recipe and (document.recipe.measure or "").startswith("alignment-"))


def _aligned(document: Document, first: int, second: int) -> "Evidence | None":
    from clansqt.workflows.evidence import can_align, evidence

    return evidence(document, first, second) if can_align(document, first, second) else None


def _explained(document: Document, findings: "Findings | None", first: int, second: int) -> "Explanation":
    from clansqt.workflows.evidence import evidence_in, source_rows, with_warning
    from clansqt.workflows.opening import plan_for

    assert document.recipe
    findings = findings or read_findings(document.recipe)
    if findings.dataset is None:
        raise UserError("The source now holds ready-made values.")
    plan = plan_for(findings.dataset, document.recipe)
    rows = source_rows(document, plan, first, second)
    found = None if _is_about_word_order(document) else evidence_in(plan, *rows)
    return findings, rows, with_warning(found, document, (first, second), plan, rows)
