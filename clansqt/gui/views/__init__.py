"""The views beside the map, and their menu. The document says which are open."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from clansqt.gui.frame.commands import Command
from clansqt.gui.frame.shell import Shell
from clansqt.gui.views.phylogenies import phylogeny_commands
from clansqt.model.camera import Camera
from clansqt.model.views import VIEW_TITLES

if TYPE_CHECKING:
    from clansqt.gui.views.pane import ViewPane

_ICONS_AND_TIPS = {
    "tree": ("mdi6.file-tree-outline", "A neighbour-joining tree of all values, whatever the cutoff."),
    "network": ("mdi6.spider-web", "A NeighborNet, whose boxes show where the data is not like a tree."),
    "scaling": ("mdi6.chart-scatter-plot", "Classical multidimensional scaling."),
    "geography": ("mdi6.earth", "The items at their latitude and longitude."),
    "time": ("mdi6.chart-line", "Each item's distance from a reference, against its date."),
    "matrix": ("mdi6.grid", "The values as a heat map."),
    "separation": ("mdi6.chart-bell-curve", "Are the groups closer within than shuffled groups would be?"),
}


def install(shell: Shell) -> None:
    workbench = shell.workbench
    panes: dict[str, ViewPane] = {}

    def is_open(name: str) -> bool:
        return name in workbench.document.views.open

    def toggle(name: str) -> None:
        views, title = workbench.document.views, VIEW_TITLES[name].lower()
        if is_open(name):
            others = tuple(each for each in views.open if each != name)
            workbench.change(f"Close {title}", views=replace(views, open=others))
        else:
            workbench.set_camera(name, Camera())
            workbench.change(f"Open {title}", views=replace(views, open=(*views.open, name)))

    def choose(name: str) -> None:
        if name in panes and name != shell.front_view:
            shell.show_view(name)
        else:
            toggle(name)

    def keep_only(wanted: tuple[str, ...]) -> None:
        for name in panes.keys() - wanted:
            panes.pop(name).stop()
            shell.remove_view(name)
        if not panes:
            shell.views["map"].show()

    def is_enlarged() -> bool:
        return shell.views["map"].isHidden()

    def toggle_enlarged() -> None:
        shell.views["map"].setVisible(is_enlarged())
        if is_enlarged() and shell.front_view:
            shell.show_view(shell.front_view)

    def follow(fields: frozenset[str]) -> None:
        if "views" in fields:
            keep_only(wanted := workbench.document.views.open)
            for name in wanted:
                if name in VIEW_TITLES and name not in panes:
                    from clansqt.gui.views.pane import ViewPane

                    panes[name] = ViewPane(shell, name)
                    shell.add_view(name, VIEW_TITLES[name], panes[name])

    def follow_load() -> None:
        keep_only(())
        follow(frozenset({"views"}))
        if (front := workbench.document.views.front) in panes:
            shell.show_view(front)

    shell.add_commands(
        *(
            Command(
                f"views.{name}",
                title,
                "Analyse",
                partial(choose, name),
                f"Ctrl+{number}",
                *_ICONS_AND_TIPS[name],
                checked=partial(is_open, name),
                section=20 if name == "separation" else 10,
                toolbar=70,
            )
            for number, (name, title) in enumerate(VIEW_TITLES.items(), 1)
        ),
        Command(
            "views.enlarge",
            "Enlarge over the map",
            "Analyse",
            toggle_enlarged,
            "Ctrl+8",
            "mdi6.arrow-expand-left",
            "Give the views the map's room too.",
            needs=lambda: bool(panes),
            checked=is_enlarged,
            section=25,
        ),
        *phylogeny_commands(shell),
    )
    shell.view_closed.connect(lambda name: toggle(name) if name in VIEW_TITLES else None)
    workbench.loaded.connect(follow_load)
    workbench.changed.connect(follow)
