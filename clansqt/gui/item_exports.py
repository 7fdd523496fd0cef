"""The exports of items: as a table, a network or FASTA."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.file_dialogs import ask_folder, ask_save_path
from clansqt.model.document import Document


def install(shell: Shell) -> None:
    workbench = shell.workbench

    def has_sequences() -> bool:
        return workbench.document.sequences is not None

    shell.add_commands(
        Command(
            "export.items",
            "Table of items…",
            "File/Export",
            lambda: _export_items(shell),
            tip="Names, coordinates, positions in this view, groups and attributes, for a spreadsheet.",
        ),
        Command(
            "export.graphml",
            "Network as GraphML…",
            "File/Export",
            lambda: _export_graphml(shell),
            tip="Items, colours and the edges that pass the cutoff, for Cytoscape and Gephi.",
        ),
        Command(
            "export.fasta",
            "All sequences…",
            "File/Export",
            lambda: _export_fasta(shell, False),
            needs=has_sequences,
            section=60,
        ),
        Command(
            "export.fasta_selection",
            "Selected sequences…",
            "File/Export",
            lambda: _export_fasta(shell, True),
            needs=lambda: has_sequences() and len(workbench.selection) > 0,
            section=60,
        ),
        Command(
            "export.fasta_groups",
            "Sequences by group…",
            "File/Export",
            lambda: _export_groups(shell),
            tip="One FASTA file for each group of the active set.",
            needs=lambda: has_sequences() and bool(workbench.document.groups.groups),
            section=60,
        ),
    )


def _export(shell: Shell, path: Path | None, write: Callable[[Document, Path], None]) -> None:
    if path:
        shell.workbench.write(path, partial(write, shell.workbench.document, path))


def _export_items(shell: Shell) -> None:
    from clansqt.formats.item_table import write_item_table

    kinds = {".csv": "Comma-separated table", ".tsv": "Tab-separated table"}
    _export(shell, ask_save_path(shell, "Export the items", kinds, "items"), write_item_table)


def _export_graphml(shell: Shell) -> None:
    from clansqt.formats.graphml import write_graphml

    _export(shell, ask_save_path(shell, "Export the network", {".graphml": "GraphML"}), write_graphml)


def _export_fasta(shell: Shell, selected: bool) -> None:
    from clansqt.formats.proteins.fasta import write_fasta

    rows = shell.workbench.selection if selected else None
    name = "selection" if selected else "sequences"
    path = ask_save_path(shell, "Export sequences", {".fasta": "FASTA", ".fa": "FASTA", ".faa": "FASTA"}, name)
    _export(shell, path, lambda document, path: write_fasta(document, path, rows))


def _export_groups(shell: Shell) -> None:
    from clansqt.formats.proteins.fasta import write_fasta_by_group

    _export(shell, ask_folder(shell, "Choose a folder for the groups' FASTA files"), write_fasta_by_group)
