"""Groups: their panel and commands."""

from dataclasses import replace

from PySide6.QtWidgets import QInputDialog

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.groups.edits import GroupEdits
from clansqt.gui.groups.panel import GroupsPanel
from clansqt.model.groups import GroupSet


def install(shell: Shell) -> None:
    workbench = shell.workbench
    edits = GroupEdits(workbench)

    def create() -> None:
        edits.create()
        panel = shell.show_panel("Groups")
        assert isinstance(panel, GroupsPanel)
        panel.table.choose([0])
        panel.table.rename()

    def rename_set() -> None:
        name, accepted = QInputDialog.getText(shell, "Rename the set", "Name", text=workbench.document.groups.name)
        if accepted and name.strip():
            edits.rename_set(name.strip())

    def copy_set() -> None:
        edits.add_set(replace(workbench.document.groups))

    whole_set = {
        "sort_name": ("Sort by name", lambda: edits.sort(lambda group: group.name.casefold())),
        "sort_size": ("Sort by size", lambda: edits.sort(lambda group: -len(group.rows))),
        "sort_small": ("Sort with the smallest on top", lambda: edits.sort(lambda group: len(group.rows))),
        "palette": ("Use the colour-blind-safe palette", lambda: edits.recolour(shuffled=False)),
        "random": ("Use random colours", lambda: edits.recolour(shuffled=True)),
        "show_all": ("Show all groups", lambda: edits.set_hidden(range(len(edits.groups)), False)),
        "drop_empty": ("Delete empty groups", edits.drop_empty),
    }
    shell.add_commands(
        Command("groups.new", "New group from selection", "Groups", create, "Ctrl+G", "mdi6.shape-circle-plus",
                needs="selection", section=10, toolbar=60),
        Command("groups.new_set", "New empty set", "Groups", lambda: edits.add_set(GroupSet()), section=60),
        Command("groups.copy_set", "Copy this set", "Groups", copy_set, section=60),
        Command("groups.rename_set", "Rename this set…", "Groups", rename_set, section=60),
        Command("groups.delete_set", "Delete this set", "Groups", edits.delete_set, section=60),
        *(
            Command(f"groups.{name}", title, "Groups", run, needs=lambda: bool(edits.groups), section=70)
            for name, (title, run) in whole_set.items()
        ),
    )  # fmt: skip
    shell.add_panel("Groups", lambda: GroupsPanel(shell, edits), "right")
