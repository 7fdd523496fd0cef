"""Selecting items, and working on some of them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from clansqt.core.wording import counted
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.selection.panel import SelectionPanel
from clansqt.gui.toolkit.forms import confirmed
from clansqt.gui.toolkit.widgets import named, plain_label
from clansqt.model.arrays import NO_ROWS, Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.workflows import selecting

Key = QKeySequence.StandardKey


def install(shell: Shell) -> None:
    shell.add_commands(*_select_commands(shell), *_scope_commands(shell))
    shell.add_panel("Selection", lambda: SelectionPanel(shell), "right")


def _select_commands(shell: Shell) -> list[Command]:
    workbench = shell.workbench

    def find() -> None:
        panel = shell.show_panel("Selection")
        assert isinstance(panel, SelectionPanel)
        panel.search.setFocus()
        panel.search.selectAll()

    def grow(how: Callable[[Document, Rows], Rows]) -> None:
        rows = workbench.selection
        workbench.run("Selecting", lambda document: how(document, rows), workbench.select)

    def copy_names() -> None:
        names = workbench.document.names
        QApplication.clipboard().setText("".join(f"{names[row]}\n" for row in workbench.selection.tolist()))
        workbench.tell(f"Copied {counted(len(workbench.selection), 'name')}")

    return [
        Command("select.all", "Select all", "Select", lambda: workbench.select(workbench.document.rows), Key.SelectAll,
                section=10),
        Command("select.none", "Select none", "Select", lambda: workbench.select([]), "Ctrl+Shift+A",
                needs="selection", section=10),
        Command("select.invert", "Invert the selection", "Select",
                lambda: workbench.select(workbench.document.rows, "toggle"), "Ctrl+I", "mdi6.select-inverse",
                section=10),
        Command("select.find", "Find…", "Select", find, Key.Find, "mdi6.magnify", section=20),
        Command("select.list", "From a list of names…", "Select", lambda: _select_listed(shell),
                icon="mdi6.format-list-text", section=20),
        Command("select.singletons", "Items without edges", "Select",
                lambda: workbench.run("Selecting", selecting.singletons, workbench.select), section=20),
        Command("select.neighbours", "Add neighbours", "Select", lambda: grow(selecting.with_neighbours), "Ctrl+E",
                "mdi6.hub-outline", "Add the items that share an edge with the selection.", "selection", section=30),
        Command("select.connected", "Add all that is connected", "Select", lambda: grow(selecting.with_connected),
                "Ctrl+Shift+E", "mdi6.graph-outline", "Grow to the connected clusters.", "selection", section=30),
        Command("select.copy", "Copy names", "Edit", copy_names, Key.Copy, needs="selection", section=20),
    ]  # fmt: skip


def _scope_commands(shell: Shell) -> list[Command]:
    workbench = shell.workbench

    def enter() -> None:
        workbench.edit("Work on a subset", workbench.document.inside(workbench.selection), selection=NO_ROWS)

    def leave() -> None:
        workbench.edit("Leave the subset", workbench.document.outside())

    def leave_out() -> None:
        workbench.edit("Leave out", selecting.leaving_out(workbench.document, workbench.selection))

    def bring_back() -> None:
        document = workbench.document
        whole = document.changed(scope=replace(document.scope, left_out=NO_ROWS))
        workbench.edit("Bring back", whole, selection=document.scope.left_out)

    def remove() -> None:
        rows = workbench.selection
        workbench.run_edit("Remove items", lambda document: selecting.without(document, rows))

    return [
        Command("subset.enter", "Work on the selection alone", "Edit", enter, "Ctrl+Down", "mdi6.arrow-collapse-all",
                "Show and lay out only these items. The whole map keeps its positions.", "selection", section=40),
        Command("subset.leave", "Leave the subset", "Edit", leave, "Ctrl+Up", "mdi6.arrow-expand-all",
                needs=lambda: bool(workbench.document.scope.subsets), section=40),
        Command("subset.leave_out", "Leave the selection out", "Edit", leave_out, "Ctrl+L",
                tip="The items stay in the file, and can be brought back.", needs="selection", section=50),
        Command("subset.bring_back", "Bring back what was left out", "Edit", bring_back, "Ctrl+Shift+L",
                needs=lambda: len(workbench.document.scope.left_out) > 0, section=50),
        Command("subset.remove", "Remove the selection from the map", "Edit", remove,
                tip="The items and their pairs will not be saved.", needs="selection", section=50),
    ]  # fmt: skip


def _select_listed(shell: Shell) -> None:
    workbench = shell.workbench
    entry = named(QPlainTextEdit(tabChangesFocus=True), "Names")
    hint = plain_label("Paste one name a line: a whole name, its first word, or an accession between bars.", "hint")
    if not confirmed(shell, "Select from a list", hint, entry):
        return
    lines = entry.toPlainText().splitlines()

    def select(found: tuple[Rows, list[str]]) -> None:
        rows, unmatched = found
        workbench.select(rows)
        if unmatched:
            workbench.note([Note(f"{counted(len(unmatched), 'name')} matched no item.", tuple(unmatched))])

    workbench.run("Searching", lambda document: selecting.listed(document.names, lines), select)
