"""The evidence for a word-order value, and the command that keeps one translation for each language."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QLayout, QScrollArea, QWidget

from clansqt.core.errors import UserError
from clansqt.core.settings import Settings, option
from clansqt.gui.alignment.word_links import WordLinks, reads_leftwards
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.controls import Choice, icon_button
from clansqt.gui.toolkit.forms import SettingsForm, confirmed
from clansqt.gui.toolkit.widgets import column, plain_label, row
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.model.attributes import find_attribute
from clansqt.model.texts import Texts

if TYPE_CHECKING:
    from clansqt.measures.alignment.pair import Alignment

_ORDERS = {"In text order": 0, "Least similar first": 1, "Most similar first": -1}


class VerseBrowser(QWidget):
    """Any verse of one alignment, with the counts behind its two scores."""

    def __init__(self, alignment: "Alignment", names: tuple[str, str], by_bigrams: bool, verse: int = 0):
        super().__init__()
        self._alignment, self._names, self._by_bigrams = alignment, names, by_bigrams
        self._order = np.arange(len(alignment.bitext.ids))
        self.verses, self.order, self.figure = Choice("Verse"), Choice("Order of the verses"), WordLinks()
        self.verses.setEditable(True)
        self.verses.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.verses.addItems(alignment.bitext.ids)
        self.verses.setCurrentIndex(verse)
        self.order.addItems(list(_ORDERS))
        self.scroller = QScrollArea(widgetResizable=True)
        self.scroller.setWidget(self.figure)
        self.scroller.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.counts, self._legend = plain_label(), plain_label(role="hint")
        self.previous = icon_button("mdi6.chevron-left", "Previous verse", lambda: self._step(-1))
        self.next = icon_button("mdi6.chevron-right", "Next verse", lambda: self._step(1))
        self.copy = icon_button("mdi6.content-copy", "Copy the picture", self._copy)
        self.enlarge = icon_button("mdi6.arrow-expand", "Show in a wide window", self._enlarge)
        self.setLayout(
            column(
                row(self.previous, self.verses, self.next),
                row(self.order, self.copy, self.enlarge),
                plain_label(names[0], "hint"),
                self.scroller,
                plain_label(names[1], "hint"),
                self.counts,
                self._legend,
            )
        )
        self.verses.currentIndexChanged.connect(self._show_verse)
        self.order.currentTextChanged.connect(self._sort)
        self._show_verse()

    @property
    def verse(self) -> int:
        return int(self._order[self.verses.currentIndex()])

    def _step(self, by: int) -> None:
        self.verses.setCurrentIndex((self.verses.currentIndex() + by) % self.verses.count())

    def _sort(self, order: str) -> None:
        tally, ids = self._alignment.tally, self._alignment.bitext.ids
        scores = tally.bigram_scores if self._by_bigrams else tally.edit_scores
        self._order = np.argsort(_ORDERS[order] * scores, kind="stable")
        self.verses.clear()
        self.verses.addItems([ids[verse] for verse in self._order.tolist()])

    def _show_verse(self) -> None:
        alignment, verse = self._alignment, self.verse
        tally, (start, stop) = alignment.tally, alignment.link_starts[verse : verse + 2]
        rows = alignment.bitext.first[verse], alignment.bitext.second[verse]
        self.figure.show_verse(rows, alignment.links_of(verse), tally.moved[start:stop].tolist())
        bar = self.scroller.horizontalScrollBar()
        self.scroller.setMinimumHeight(self.figure.minimumHeight() + bar.sizeHint().height() + 4)
        self.scroller.setLayoutDirection(
            Qt.LayoutDirection.RightToLeft if self.figure.leftwards else Qt.LayoutDirection.LeftToRight
        )
        bar.setValue(0)

        first, second = map(len, rows)
        edits = tally.unaligned[verse], tally.splits[verse], tally.moves[verse]
        shares = [
            f"{shared[verse]}/{words - 1}" if words > 1 else "1"
            for shared, words in ((tally.first_bigrams, first), (tally.second_bigrams, second))
        ]
        self.counts.setText(
            f"Words: {first} + {second}\n"
            f"Unaligned: {edits[0]} · moves: {edits[2]}\nSplits and merges: {edits[1]}\n"
            f"Edits: 1 − {sum(edits)}/{first + second} = {tally.edit_scores[verse]:.3f}\n"
            f"Bigrams: mean of {shares[0]} and {shares[1]} = {tally.bigram_scores[verse]:.3f}"
        )
        mixed = reads_leftwards(rows[0]) != reads_leftwards(rows[1])
        self._legend.setText(
            "Dashed links are moves; grey words are unaligned."
            + (" In both rows the first word is on the left." if mixed else "")
        )

    def _copy(self) -> None:
        QApplication.clipboard().setPixmap(self.figure.grab())

    def _enlarge(self) -> None:
        dialog = QDialog(self.window())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle(" – ".join(self._names))
        browser = VerseBrowser(self._alignment, self._names, self._by_bigrams, self.verse)
        browser.enlarge.hide()
        dialog.setLayout(column(browser, margin=12))
        dialog.resize(int(0.9 * self.window().width()), dialog.sizeHint().height())
        dialog.show()


class AlignmentEvidence(QWidget):
    """Aligns two translations in the background, with the open document's settings."""

    def __init__(self, workbench: Workbench, parent: QWidget | None = None):
        super().__init__(parent)
        self._workbench, self._latest = workbench, Latest(workbench.jobs)
        self._shown: tuple[object, ...] = ()
        self.summary = plain_label()
        self.browser: VerseBrowser | None = None
        self._layout: QLayout = column(self.summary)
        self.setLayout(self._layout)

    def show_pair(self, texts: Texts, first: int, second: int) -> None:
        recipe = self._workbench.document.recipe
        options = recipe.options if recipe else {}
        settings = AlignerSettings(**{name: options[name] for name in AlignerSettings.options() & options.keys()})
        by_bigrams = bool(recipe and recipe.measure == "alignment-bigrams")
        if self._shown == (wanted := (texts, first, second, settings, by_bigrams)):
            return
        self._shown = wanted
        if self.browser:
            self.browser.hide()
            self.browser.deleteLater()
            self.browser = None
        self.summary.setText("Aligning…")

        def work() -> "Alignment":
            from clansqt.measures.alignment.pair import alignment_of

            alignment = alignment_of(texts, first, second, settings)
            # Counting may compile a kernel, which the GUI thread must not wait for.
            _ = alignment.tally
            return alignment

        def done(alignment: "Alignment") -> None:
            score = alignment.score
            skipped = f" Skipped as too long: {score.overlong:,}." if score.overlong else ""
            self.summary.setText(
                f"Mean of {score.verses:,} verses: edits {score.edits:.3f}, bigrams {score.bigrams:.3f}.{skipped}"
            )
            self.browser = VerseBrowser(alignment, (texts.names[first], texts.names[second]), by_bigrams)
            self._layout.addWidget(self.browser)

        self._latest.cancel()
        self._latest.request(work, done, self._failed)

    def _failed(self, error: Exception) -> None:
        self._shown = ()
        self.summary.setText(str(error))
        if not isinstance(error, UserError):
            self._workbench.fail(error)


@dataclass(frozen=True)
class _Grouping(Settings):
    attribute: str | None = option(
        None, "Attribute", "One item is kept for each of its values.", of=str, control="attribute"
    )


def _keep_one_for_each(shell: Shell) -> None:
    from clansqt.workflows.representatives import one_for_each

    workbench = shell.workbench
    document, selection = workbench.document, workbench.selection
    language = find_attribute(document.attributes, "language")
    choice = _Grouping(language.name if language else document.attribute_names[0])
    form = SettingsForm(choice)
    form.follow(document)
    hint = plain_label(
        "Of the items that share a value, a selected one is kept, or else the one closest to the others. "
        "The rest stay in the file: Edit ▸ Bring back what was left out shows them again.",
        "hint",
    )
    if confirmed(shell, "Keep one item for each value", form, hint) and (attribute := form.settings.attribute):
        workbench.run_edit(
            "Keep one item for each value", lambda document: one_for_each(document, attribute, selection)
        )


def install(shell: Shell) -> None:
    shell.add_commands(
        Command(
            "subset.one_for_each",
            "Keep one item for each value of an attribute…",
            "Edit",
            lambda: _keep_one_for_each(shell),
            tip="For example one translation for each language. The others can be brought back.",
            needs=lambda: bool(shell.workbench.document.attribute_names),
            section=50,
        )
    )
