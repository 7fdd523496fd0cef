"""The menu that a right-click on a view opens."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu

from clansqt.gui.frame.shell import Shell
from clansqt.gui.groups.edits import GroupEdits
from clansqt.gui.toolkit.marker_icon import marker_icon
from clansqt.gui.toolkit.widgets import plain_menu_text
from clansqt.scene.text import shortened

_MOST_GROUPS = 30
"""More would fill the screen. The Groups panel lists them all."""
_WITH_SELECTION = (
    ("select.neighbours", "select.connected", "select.invert", "select.none"),
    ("view.zoom_to_selection", "subset.enter", "subset.leave_out", "select.copy"),
)
_WITHOUT_SELECTION = (
    ("tool.navigate", "tool.rectangle", "tool.lasso", "select.all", "select.find"),
    ("view.fit", "view.fit_most", "view.reset"),
)


def show_menu(shell: Shell, place: QPoint) -> None:
    menu, has_selection = QMenu(shell), len(shell.workbench.selection) > 0
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if has_selection:
        menu.addAction(shell.action("groups.new"))
        _add_groups(menu, GroupEdits(shell.workbench))
        if shell.active_view == "tree":
            menu.addAction(shell.action("views.root"))
    for section in (*(_WITH_SELECTION if has_selection else _WITHOUT_SELECTION), ("figure.copy", "figure.export")):
        menu.addSeparator()
        menu.addActions([shell.action(name) for name in section])
    menu.popup(place)


def _add_groups(menu: QMenu, edits: GroupEdits) -> None:
    if not 0 < len(edits.groups) <= _MOST_GROUPS:
        return
    for title, edit in (("Add to group", edits.add_selection), ("Take out of group", edits.remove_selection)):
        submenu = menu.addMenu(title)
        for index, group in enumerate(edits.groups):
            marker = marker_icon(group.look.colour, group.look.shape, group.look.outline)
            submenu.addAction(marker, plain_menu_text(shortened(group.name, 50)), partial(edit, [index]))
