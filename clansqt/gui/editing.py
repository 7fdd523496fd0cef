"""Undo, redo and the choice of theme."""

from functools import partial

from PySide6.QtGui import QKeySequence

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.preferences import preference, set_preference
from clansqt.gui.toolkit.theme import THEMES
from clansqt.gui.toolkit.widgets import plain_menu_text

Key = QKeySequence.StandardKey


def install(shell: Shell) -> None:
    workbench = shell.workbench

    def name_steps() -> None:
        for verb, steps in (("Undo", workbench.history.done), ("Redo", workbench.history.undone)):
            title = f"{verb}: {plain_menu_text(steps[-1].label)}" if steps else verb
            shell.action(f"edit.{verb.lower()}").setText(title)

    def set_theme(theme: str) -> None:
        set_preference("theme", theme)
        shell.follow_theme()

    def is_chosen(theme: str) -> bool:
        return bool(preference("theme", "system") == theme)

    shell.add_commands(
        Command(
            "edit.undo", "Undo", "Edit", workbench.undo, Key.Undo, "mdi6.undo",
            needs=lambda: bool(workbench.history.done), section=10, toolbar=20,
        ),
        Command(
            "edit.redo", "Redo", "Edit", workbench.redo, Key.Redo, "mdi6.redo",
            needs=lambda: bool(workbench.history.undone), section=10, toolbar=20,
        ),
        *(
            Command(
                f"theme.{theme}", title, "View/Theme", partial(set_theme, theme),
                needs="nothing", checked=partial(is_chosen, theme), section=90,
            )
            for theme, title in THEMES.items()
        ),
    )  # fmt: skip
    workbench.state_changed.connect(name_steps)
