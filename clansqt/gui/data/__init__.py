"""Opening in the window, and the Data panel."""

from PySide6.QtWidgets import QWidget

from clansqt.gui.data.importer import Importer
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell


def install(shell: Shell) -> None:
    importer = Importer(shell)

    def build() -> QWidget:
        from clansqt.gui.data.panel import DataPanel

        return DataPanel(shell.workbench, importer)

    shell.add_panel("Data", build, "left")
    shell.open_requested.connect(importer.open)
    shell.add_commands(
        Command(
            "data.recompute",
            "Recompute from the source data",
            "File",
            importer.recompute,
            "F5",
            "mdi6.database-refresh-outline",
            tip="Read the data again. Groups, colours and positions stay.",
            needs=lambda: shell.workbench.document.recipe is not None,
            section=15,
        )
    )
