"""A guided first five minutes, told in a banner above the first example."""

from typing import NamedTuple

from clansqt.core.examples import examples
from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.messages import Banner
from clansqt.gui.frame.shell import Shell
from clansqt.gui.toolkit.widgets import native_keys


class _Step(NamedTuple):
    panel: str
    text: str
    """A command's name in braces, without its dot, stands for its shortcut."""


_STEPS = (
    _Step(
        "Groups",
        "Each point is a language, and similar ones pull together. Point at one to see its name. "
        "Drag to move the map, and scroll to zoom.",
    ),
    _Step(
        "Layout",
        "Drag the handle on the histogram to the right. Only closer pairs still pull, so the clusters come apart. "
        "{edit_undo} undoes this, like everything else.",
    ),
    _Step(
        "Groups",
        "Press {tool_lasso} and draw around a cluster, then {groups_new} to make it a group. Click its dot in the "
        "Groups panel to colour it. Or press {clusters_find}, and clansqt finds the clusters.",
    ),
    _Step("Groups", "Press {views_tree} for a tree of the same data. What you select in one view shows in the other."),
    _Step(
        "Appearance",
        "Choose labels and colours in the Appearance panel, and press {figure_export} for a PDF, SVG or PNG. "
        "To map your own data, drop its file on this window.",
    ),
)


def install(shell: Shell) -> None:
    example, wanted = examples()[0].path, False

    def show(number: int) -> None:
        step, is_last = _STEPS[number - 1], number == len(_STEPS)
        keys = {name.replace(".", "_"): native_keys(shell.action(name)) for name in shell.command_names}
        choices = {"Done": lambda: None} if is_last else {"Next": lambda: show(number + 1)}
        shell.show_panel(step.panel)
        banner = Banner(shell, "tour", f"{number} of {len(_STEPS)}.  {step.text.format_map(keys)}", choices=choices)
        shell.workbench.loaded.connect(banner.close)

    def start() -> None:
        nonlocal wanted
        wanted = True
        shell.action(f"example.{example.stem}").trigger()

    def follow_load() -> None:
        nonlocal wanted
        if wanted and shell.workbench.title == example.name:
            show(1)
        wanted = False

    shell.workbench.loaded.connect(follow_load)
    shell.add_commands(Command("help.tour", "Take the tour", "Help", start, needs="nothing"))
