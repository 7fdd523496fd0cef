"""The Data panel: what is open, how it was read and compared, and what was left out."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from clansqt.core.wording import counted
from clansqt.formats.questions import Obstacle, Question
from clansqt.gui.data.importer import Importer, title_of
from clansqt.gui.data.measure_form import MeasureForm
from clansqt.gui.data.notes import NoteList
from clansqt.gui.data.pair import PairView
from clansqt.gui.data.parts import Picker, narrow_label, replace_content
from clansqt.gui.data.table_form import TableForm
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.controls import Section
from clansqt.gui.toolkit.widgets import STRETCH, button, column, named, plain_menu_text, plain_tip, row
from clansqt.model.document import Document

_MOST_BUTTONS = 10


class DataPanel(QWidget):
    def __init__(self, workbench: Workbench, importer: Importer):
        super().__init__()
        self._workbench, self._importer = workbench, importer
        self.title, self.summary = narrow_label(role="heading"), narrow_label(role="hint")
        self.asking = _Asking(importer)
        self.pair = PairView(workbench, importer)
        self.table = TableForm(importer.answer)
        self._table_section = Section("Table", self.table, expanded=True)
        self.measure = MeasureForm(importer.revise, importer.answer)
        self.compute = button("Recompute", importer.compute)
        self.read = button(
            "Show settings", importer.read_sources, tip="Read the data, to change the measure or filter."
        )
        self.locate = button("Find the source data…", importer.relocate)
        self.revert = button("Revert", importer.dismiss)
        self.progress = _Progress(importer)
        self.state = narrow_label(role="hint")
        self.notes = NoteList()
        self.setLayout(
            column(
                self.title, self.summary, self.asking, self.pair, self._table_section, self.measure,
                row(self.compute, self.read, self.locate, self.revert), self.progress, self.state, self.notes, STRETCH,
                margin=10,
            )
        )  # fmt: skip
        importer.changed.connect(self._refresh)
        workbench.selection_changed.connect(self._show_state)
        self._refresh()

    @property
    def _document(self) -> Document | None:
        """The map, unless the panel is about other input."""
        return self._workbench.document if self._workbench.is_open and not self._importer.is_waiting else None

    @property
    def _is_revised(self) -> bool:
        return self._document is not None and self._importer.draft != self._document.recipe

    @property
    def _lacks_sources(self) -> bool:
        recipe = self._document and self._document.recipe
        if not recipe or self._importer.findings(recipe):
            return False
        # Merely looking for \\host\share would log in to a machine that the map's author chose.
        source = Path(recipe.sources[0])
        return not source.drive.startswith("\\") and not source.exists()

    def _refresh(self) -> None:
        importer, document = self._importer, self._document
        draft, obstacle = importer.draft, importer.obstacle
        findings = None if obstacle else importer.findings(draft)
        self.title.setText(title_of(draft) if draft else self._workbench.title or "Nothing is open")
        self.title.setToolTip(plain_tip("\n".join(draft.sources[:20])) if draft else "")
        self.summary.setText(findings.summary if findings else _summary(document) if document else "")
        if document and findings and findings.dataset and document.size < len(findings.dataset.names):
            self.summary.setText(f"{findings.summary}. The map has {document.size:,}; see the filter and the notes.")
        self.summary.setVisible(bool(self.summary.text()))
        self.asking.show_obstacle(obstacle)
        if obstacle:
            self._table_section.expand()

        # While the data is being read again, the forms stay as they are, so that nothing jumps.
        if not importer.job or findings or not draft:
            preview = obstacle.preview if obstacle else findings and findings.preview
            self._table_section.setVisible(bool(preview and draft))
            if preview and draft:
                self.table.show_preview(preview, draft.reading)
            self.measure.setVisible(findings is not None)
            if findings and draft:
                self.measure.show_recipe(draft, findings)
            self.read.setVisible(bool(draft and not findings and not obstacle and not self._lacks_sources))
        self._show_buttons()
        self._show_state()
        self.progress.follow()
        self.notes.show_notes(document.notes if document else ())

    def _show_buttons(self) -> None:
        importer = self._importer
        is_new, is_open_to_work = importer.is_waiting, bool(importer.draft and not importer.obstacle)
        self.compute.setText("Make the map" if is_new else "Recompute")
        self.compute.setToolTip("" if is_new else "Read the data again. Groups, colours and positions stay.")
        self.compute.setVisible(is_open_to_work and not self._lacks_sources)
        self.compute.setEnabled(not importer.job)
        self.compute.setProperty("primary", is_new or self._is_revised)
        self.compute.style().polish(self.compute)
        self.locate.setVisible(self._lacks_sources)
        self.revert.setText("Close" if is_new else "Revert")
        self.revert.setToolTip("" if is_new else "Go back to the settings that made this map.")
        self.revert.setVisible(is_open_to_work and (is_new or self._is_revised))

    def _show_state(self) -> None:
        document, text = self._document, ""
        if self._lacks_sources:
            text = "The data that this map was made from is no longer in its place."
        elif self._is_revised:
            text = "The map does not show these settings yet."
        elif document and len(self._workbench.selection) != 2:
            is_measured = document.recipe and document.recipe.measure
            text = f"Select two items to see {'what links them' if is_measured else 'their value'}."
        self.state.setText(text)
        self.state.setVisible(bool(text))


class _Asking(QFrame):
    """A reader's question with its answers, or the way on after a fault in a table."""

    def __init__(self, importer: Importer):
        super().__init__()
        self._importer = importer
        self._shown: Obstacle | None = None
        self._layout = column(margin=8)
        self.setProperty("tone", "note")
        self.setLayout(self._layout)

    def show_obstacle(self, obstacle: Obstacle | None) -> None:
        self.setVisible(obstacle is not None)
        self.setEnabled(not self._importer.job)
        if obstacle is self._shown or obstacle is None:
            return
        self._shown = obstacle
        if isinstance(obstacle, Question):
            text, offers = obstacle.question, self._answers(obstacle)
        else:
            text = "Correct the file and read it again, or change below how it is understood."
            offers = [button("Read again", self._importer.compute)]
        cancel = button("Cancel", self._importer.dismiss)
        replace_content(self._layout, narrow_label(text), *offers, cancel)
        self._layout.setAlignment(cancel, Qt.AlignmentFlag.AlignRight)

    def _answers(self, question: Question) -> list[QWidget]:
        answer = partial(self._importer.answer, question.option)
        if len(question.answers) > _MOST_BUTTONS:
            picker = Picker(question.question, answer)
            picker.offer(question.answers, None)
            return [picker]
        buttons: list[QWidget] = []
        for value, label in question.answers.items():
            buttons.append(button(plain_menu_text(label), partial(answer, value), tip=label))
            buttons[-1].setStyleSheet("text-align: left")
            buttons[-1].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        return buttons


class _Progress(QWidget):
    """Of the importer's job. One that ends at once never shows."""

    def __init__(self, importer: Importer):
        super().__init__()
        self._importer = importer
        self._text = narrow_label(role="hint")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self.cancel = button("Cancel", importer.cancel)
        self.setLayout(column(self._text, row(self._bar, self.cancel)))
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._show_job)

    def follow(self) -> None:
        if not self._importer.job:
            self._timer.stop()
            self.hide()
        elif not self._timer.isActive():
            self.hide()
            self._timer.start()

    def _show_job(self) -> None:
        if job := self._importer.job:
            self._text.setText(job.text)
            self._bar.setMaximum(0 if job.share is None else 100)
            self._bar.setValue(round(100 * (job.share or 0)))
            self.show()


def _summary(document: Document) -> str:
    pairs, measure = document.pairs, document.recipe and document.recipe.measure
    origin = f" by the measure “{measure}”" if measure else ""
    return f"{counted(document.size, 'item')}, {counted(pairs.count, 'pair')}. Values: {pairs.kind.label}{origin}."
