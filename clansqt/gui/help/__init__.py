"""The Help menu: the manual, offline; the controls; About."""

import sys
from html import escape

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.help.manual import Manual
from clansqt.gui.toolkit.widgets import native_keys


def _controls_page(shell: Shell) -> str:
    from clansqt.gui.canvas import CONTROLS

    shortcuts = [(keys, action.iconText()) for action in shell.actions() if (keys := native_keys(action))]
    return "".join(
        f"<h2>{title}</h2><table cellpadding=3>"
        + "".join(f"<tr><td width=240><b>{escape(how)}</b></td><td>{escape(what)}</td></tr>" for how, what in rows)
        + "</table>"
        for title, rows in (("In a view", CONTROLS), ("Shortcuts", shortcuts))
    )


def install(shell: Shell) -> None:
    def show_manual() -> None:
        manual = Manual(shell)
        manual.show_contents()
        manual.show()

    def show_controls() -> None:
        manual = Manual(shell)
        manual.pages.setHtml(_controls_page(shell))
        manual.show()

    def show_about() -> None:
        from clansqt.gui.help import about

        about.show_about(shell)

    def add_launcher() -> None:
        from clansqt.workflows.shortcut import add_shortcut

        shell.workbench.jobs.start("Adding the launcher", add_shortcut, shell.workbench.tell)

    if not getattr(sys, "frozen", False):
        title = "Add the launcher and the .clans file type"
        shell.add_commands(Command("help.shortcut", title, "Help", add_launcher, needs="nothing", section=70))
    shell.add_commands(
        Command("help.manual", "Manual", "Help", show_manual, "F1", needs="nothing"),
        Command("help.controls", "Mouse and keyboard", "Help", show_controls, "Ctrl+/", needs="nothing"),
        Command("help.about", "About clansqt", "Help", show_about, needs="nothing", section=90),
    )
