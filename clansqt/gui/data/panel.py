"""The Data panel: what is open, how it was read and compared, and what was left out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSizePolicy, QWidget

from clansqt.formats.questions import Question
from clansqt.gui.data.importer import Importer, title_of
from clansqt.gui.data.measure_form import MeasureForm
from clansqt.gui.data.pair import PairView
from clansqt.gui.data.parts import Picker, replace_content
from clansqt.gui.data.table_form import TableForm
from clansqt.gui.widgets import STRETCH, Section, button, column, plain_label, plain_menu_text, plain_tip, row
from clansqt.gui.workbench import Workbench
from clansqt.model.recipe import Note

_MOST_BUTTONS = 6
_ITEMS_IN_SIGHT = 4


class DataPanel(QWidget):
    def __init__(self, workbench: Workbench, importer: Importer):
        super().__init__()
        self._workbench, self._importer = workbench, importer
        self._question: Question | None = None
        self._notes: Sequence[Note] = ()
        self.title, self.summary = plain_label(role="heading"), plain_label(role="hint")
        self.title.setMinimumWidth(1)
        self.asking = QFrame()
        self.asking.setProperty("tone", "note")
        self._answers = column(margin=8)
        self.asking.setLayout(self._answers)
        self.pair = PairView(workbench, importer)
        self.table = TableForm(importer.answer)
        self._table_section = Section("Table", self.table, expanded=True)
        self.measure = MeasureForm(importer.revise, importer.answer)
        self.read = button(
            "Show settings",
            importer.read_sources,
            tip="Read the source data, to change the measure or filter.",
        )
        self.recompute = button(
            "Recompute", importer.recompute, tip="Read the data again. Groups, colours and positions stay."
        )
        self.revert = button("Revert", importer.dismiss, tip="Go back to the settings that made this map.")
        self._state = plain_label(role="hint")
        self._note_list = column()
        notes = QWidget()
        notes.setLayout(self._note_list)
        self.notes = Section("Notes", notes, expanded=True)
        self.setLayout(
            column(
                self.title, self.summary, self.asking, self.pair, self._table_section, self.measure,
                row(self.recompute, self.read, self.revert), self._state, self.notes, STRETCH,
                margin=10,
            )
        )  # fmt: skip
        importer.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        importer, workbench = self._importer, self._workbench
        document = workbench.document if workbench.is_open and not importer.is_waiting else None
        draft, question = importer.draft, importer.question
        findings = None if question else importer.findings(draft)
        self.title.setText(title_of(draft) if draft else workbench.title or "Nothing is open")
        self.title.setToolTip(plain_tip("\n".join(draft.sources[:20])) if draft else "")
        if findings:
            self.summary.setText(findings.summary)
        elif document:
            measure = f" by the measure “{draft.measure}”" if draft and draft.measure else ""
            pairs = document.pairs
            self.summary.setText(
                f"{document.size:,} items, {pairs.count:,} pairs. Values: {pairs.kind.label}{measure}."
            )
        self.summary.setVisible(document is not None)
        self._ask(question)

        # While the data is being read again, the forms stay as they are, so that nothing jumps.
        if not importer.is_busy or findings or not draft:
            preview = question.preview if question else findings and findings.preview
            self._table_section.setVisible(bool(preview and draft))
            if preview and draft:
                self.table.show_preview(preview, draft.reading)
            self.measure.setVisible(findings is not None)
            if findings and draft:
                self.measure.show_recipe(draft, findings)
            self.read.setVisible(bool(document and draft and not findings and not question))

        is_revised = bool(document and draft != document.recipe)
        self.recompute.setVisible(bool(document and draft))
        self.recompute.setEnabled(not importer.is_busy and not question)
        self.recompute.setProperty("primary", is_revised)
        self.recompute.style().polish(self.recompute)
        self.revert.setVisible(is_revised)
        hint = "Select two items to see their value." if document and not draft else ""
        if document and draft and draft.measure:
            hint = "Select two items to see why they have their value."
        self._state.setText("The map does not show these settings yet." if is_revised else hint)
        self._state.setVisible(bool(self._state.text()))
        self._list(document.notes if document else ())

    def _ask(self, question: Question | None) -> None:
        self.asking.setVisible(question is not None)
        self.asking.setEnabled(not self._importer.is_busy)
        if question is self._question or question is None:
            return
        self._question = question
        answer = partial(self._importer.answer, question.option)
        offers: list[QWidget] = []
        if len(question.answers) > _MOST_BUTTONS:
            picker = Picker(question.question, answer)
            picker.offer(question.answers, None)
            offers.append(picker)
        else:
            for value, label in question.answers.items():
                offers.append(button(plain_menu_text(label), partial(answer, value), tip=label))
                offers[-1].setStyleSheet("text-align: left")
                offers[-1].setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        cancel = button("Cancel", self._importer.dismiss)
        replace_content(self._answers, plain_label(question.question), *offers, cancel)
        self._answers.setAlignment(cancel, Qt.AlignmentFlag.AlignRight)
        self._table_section.expand()

    def _list(self, notes: Sequence[Note]) -> None:
        self.notes.setVisible(bool(notes))
        if notes is not self._notes:
            self._notes = notes
            self.notes.header.setText(f"Notes on the data ({len(notes)})")
            replace_content(self._note_list, *map(_NoteView, notes))


class _NoteView(QWidget):
    """A note with its first few items, and all of them on request."""

    def __init__(self, note: Note):
        super().__init__()
        self._items = note.items
        text = plain_label(note.text)
        self._few = plain_label(", ".join(item[:40] for item in note.items[:_ITEMS_IN_SIGHT]), "hint")
        self._more = plain_label(wrap=False)
        self._more.setTextFormat(Qt.TextFormat.RichText)
        self._more.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self._more.setText(f"<a href='all'>Show all {len(note.items):,}</a>")
        self._more.linkActivated.connect(self._show_all)
        self._layout = column(text, self._few, self._more)
        self._layout.setSpacing(1)
        self.setLayout(self._layout)
        for label in (text, self._few):
            label.setMinimumWidth(1)
        self._few.setHidden(not note.items)
        self._more.setHidden(len(note.items) <= _ITEMS_IN_SIGHT)

    def _show_all(self) -> None:
        listing = QPlainTextEdit(readOnly=True, accessibleName="All items of this note", maximumHeight=130)
        listing.setPlainText("\n".join(self._items))
        self._layout.addWidget(listing)
        self._few.hide()
        self._more.hide()
