"""Commands for sequences: adding them, showing them as text, and the hits along one."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit, QWidget

from clansqt.core.wording import counted
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.frame.workbench import Workbench
from clansqt.gui.toolkit.file_dialogs import ask_open_paths
from clansqt.gui.toolkit.forms import confirmed
from clansqt.gui.toolkit.widgets import STRETCH, button, column, named, plain_label, row
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note

if TYPE_CHECKING:
    from clansqt.workflows.grouping import Grouping

HITS_PANEL = "Hits"

_FASTA_FILES = "FASTA (*.fasta *.fa *.faa *.fas *.gz *.xz);;All files (*)"
_SHOWN_CHARACTERS = 200_000


def install(shell: Shell) -> None:
    workbench = shell.workbench

    def has_sequences() -> bool:
        return workbench.document.sequences is not None

    def has_selected_sequences() -> bool:
        return has_sequences() and len(workbench.selection) > 0

    def hits_panel() -> QWidget:
        from clansqt.gui.proteins.hits_panel import HitsPanel

        return HitsPanel(workbench)

    shell.add_panel(HITS_PANEL, hits_panel, "right", shown=False)
    shell.add_commands(
        Command(
            "sequences.add",
            "Add sequences…",
            "File",
            lambda: _extend(shell),
            tip="Add the proteins of a FASTA file to this map, which keeps its positions and groups.",
            needs=has_sequences,
            section=15,
        ),
        Command(
            "sequences.text",
            "Selected sequences as text…",
            "Edit",
            lambda: _show_text(shell),
            tip="The selection as FASTA, ready to copy.",
            needs=has_selected_sequences,
            section=20,
        ),
        Command(
            "sequences.hits",
            "Hits along a sequence",
            "Select",
            lambda: shell.show_panel(HITS_PANEL),
            tip="Show which parts of one sequence its hits cover, and select the hits of a part.",
            needs=has_sequences,
            section=30,
        ),
    )


def _show_text(shell: Shell) -> None:
    from clansqt.formats.proteins.fasta import fasta_records

    selection = shell.workbench.selection
    text = "".join(fasta_records(shell.workbench.document, selection.tolist()))
    shown = named(QPlainTextEdit(readOnly=True), "Sequences")
    shown.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    shown.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    shown.setPlainText(text[:_SHOWN_CHARACTERS])
    count = counted(len(selection), "sequence")
    remark = f"{count}; only the first are shown, but all are copied" if len(text) > _SHOWN_CHARACTERS else count
    dialog = QDialog(shell)
    dialog.setWindowTitle("Selected sequences")

    def copy() -> None:
        QApplication.clipboard().setText(text)
        shell.workbench.tell(f"Copied {count}.")
        dialog.accept()

    buttons = button("Copy all", copy, primary=True), button("Close", dialog.reject)
    dialog.setLayout(column(shown, row(plain_label(remark, "hint", wrap=False), STRETCH, *buttons), margin=14))
    dialog.resize(720, 460)
    dialog.exec()
    dialog.deleteLater()


def _extend(shell: Shell) -> None:
    if paths := ask_open_paths(shell, "Add sequences", _FASTA_FILES, several=True):
        _search_and_add(shell, paths, afresh=False)


def _search_and_add(shell: Shell, paths: list[Path], afresh: bool) -> None:
    from clansqt.workflows.extending import ForeignScale, extended

    def search(document: Document) -> "Grouping | ForeignScale":
        try:
            return extended(document, paths, afresh=afresh)
        except ForeignScale as error:
            return error

    def follow(result: "Grouping | ForeignScale") -> None:
        if not isinstance(result, ForeignScale):
            _add(shell.workbench, *result)
        elif confirmed(shell, "Add sequences", plain_label(f"{result} Search afresh?")):
            _search_and_add(shell, paths, afresh=True)

    shell.workbench.run("Adding sequences", search, follow, inputs=("names", "pairs", "rule", "scope", "attributes"))


def _add(workbench: Workbench, grown: Document, notes: Sequence[Note]) -> None:
    added, step = as_rows(range(workbench.document.size, grown.size)), object()
    # The rest, such as the look and the groups, may have been edited during the search.
    fields = ("names", "sequences", "pairs", "attributes", "rule", "recipe", "scope", "positions")
    grown = workbench.document.changed(**{name: getattr(grown, name) for name in fields})
    workbench.edit("Add sequences", grown, gesture=step, selection=added)
    if grown.laid_out and grown.positions is not None:
        # New pairs set the whole map moving. Positions given after them stop it, as a drag does.
        workbench.change("Add sequences", gesture=step, positions=grown.positions.copy())
    workbench.tell(f"Added and selected {counted(len(added), 'sequence')}.")
    workbench.note(notes)
