"""The Groups panel."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QWidget

from clansqt.gui.frame.jobs import Latest
from clansqt.gui.frame.shell import Shell
from clansqt.gui.groups.edits import GroupEdits
from clansqt.gui.groups.table import GroupTable
from clansqt.gui.toolkit.controls import Choice, Section, icon_button
from clansqt.gui.toolkit.forms import SettingsForm
from clansqt.gui.toolkit.widgets import STRETCH, button, column, named, plain_label, row, stacked
from clansqt.model.arrays import places_of
from clansqt.model.document import Document
from clansqt.model.groups import Group, GroupLook

_SEEN_AT_A_GLANCE = 15
_EMPTY = "Select points on the map, then make them a group. Or let clansqt find the clusters."


class GroupsPanel(QWidget):
    def __init__(self, shell: Shell, edits: GroupEdits):
        super().__init__()
        self._workbench = workbench = shell.workbench
        self._edits = edits
        self._measuring = Latest(workbench.jobs)
        self.sets = Choice("Set of groups")
        self.sets.setToolTip("A map can hold several sets of groups. One is shown at a time.")
        self.sets.activated.connect(lambda index: workbench.change("Switch set", active_set=index))
        self.new_button = button("New group from selection", shell.action("groups.new").trigger, primary=True)
        self.table = table = GroupTable(workbench, edits)
        self.search = named(QLineEdit(placeholderText="Highlight groups by name", clearButtonEnabled=True), "Groups")
        self.search.textEdited.connect(self._highlight)
        self._hint = stacked(
            plain_label(_EMPTY, "hint"), button("Find clusters", shell.action("clusters.find").trigger)
        )
        self.look = SettingsForm(GroupLook())
        self.look.edited.connect(self._restyle)
        self.cohesion = plain_label(role="hint")
        self._details = stacked(self.cohesion, Section("Marker and label", self.look))

        self._menu = QMenu(self)
        self.buttons = {}
        for icon, title, run in self._operations():
            on_chosen = partial(lambda run: run(table.chosen), run)
            self._menu.addAction(title, on_chosen)
            if icon:
                self.buttons[title] = icon_button(icon, title, on_chosen)
        self._more = icon_button("mdi6.dots-horizontal", "More for the highlighted groups", self._menu)
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        table.customContextMenuRequested.connect(lambda at: self._menu.popup(table.mapToGlobal(at)))

        layout = column(
            row(self.sets, icon_button("mdi6.dots-vertical", "Sets and all groups", shell.menu("Groups"))),
            self.new_button,
            self._hint,
            self.search,
            table,
            row(*self.buttons.values(), STRETCH, self._more),
            self._details,
            margin=10,
        )
        layout.setStretchFactor(table, 1)
        self.setLayout(layout)
        table.selectionModel().selectionChanged.connect(self._show_chosen)
        workbench.changed.connect(self._follow)
        workbench.selection_changed.connect(self._enable)
        self._follow(frozenset({"group_sets"}))

    def _operations(self) -> list[tuple[str | None, str, Callable[[list[int]], object]]]:
        edits, table = self._edits, self.table

        return [
            ("mdi6.selection-ellipse-arrow-inside", "Select the members", edits.select_members),
            (None, "Add the members to the selection", lambda chosen: edits.select_members(chosen, "add")),
            (
                None,
                "Narrow the selection to members",
                lambda chosen: edits.select_members(chosen, "intersect"),
            ),
            ("mdi6.plus", "Add the selection to the group", edits.add_selection),
            ("mdi6.minus", "Take the selection out of the group", edits.remove_selection),
            (None, "Rename", lambda _: table.rename()),
            (None, "Change colour…", lambda _: table.recolour()),
            (None, "Show", lambda chosen: edits.set_hidden(chosen, False)),
            (None, "Hide", lambda chosen: edits.set_hidden(chosen, True)),
            (None, "Hide the others", edits.show_only),
            ("mdi6.arrow-up", "Move up", lambda chosen: table.choose(edits.move(chosen, -1))),
            ("mdi6.arrow-down", "Move down", lambda chosen: table.choose(edits.move(chosen, 1))),
            ("mdi6.trash-can-outline", "Delete", edits.delete),
        ]

    def _follow(self, changed: frozenset[str]) -> None:
        document = self._workbench.document
        if changed & {"group_sets", "active_set"}:
            self.sets.clear()
            self.sets.addItems([each.name for each in document.group_sets])
            self.sets.setCurrentIndex(document.active_set)
            self._hint.setVisible(not document.groups.groups)
            self.search.setVisible(len(document.groups.groups) > _SEEN_AT_A_GLANCE)
        if changed & {"group_sets", "active_set", "rule", "pairs", "scope"}:
            self._show_chosen()

    def _highlight(self, text: str) -> None:
        names = (group.name.casefold() for group in self.table.groups.groups)
        self.table.choose([at for at, name in enumerate(names) if text and text.casefold() in name])

    def _enable(self) -> None:
        self.new_button.setEnabled(len(self._workbench.selection) > 0)
        for each in (*self.buttons.values(), self._more, self._menu):
            each.setEnabled(bool(self.table.chosen))

    def _show_chosen(self) -> None:
        document, chosen = self._workbench.document, self.table.chosen
        self._enable()
        self._details.setVisible(bool(chosen))
        self.cohesion.setVisible(len(chosen) == 1)
        if chosen:
            group = self.table.groups.groups[chosen[0]]
            self.look.show_settings(group.look)
            self._measuring.request(lambda: _cohesion_text(document, group), self.cohesion.setText)

    def _restyle(self, name: str, value: Any) -> None:
        label = f"Change {GroupLook.options()[name].label.lower()}"
        self._edits.restyle(label, self.table.chosen, **{name: value})


def _cohesion_text(document: Document, group: Group) -> str:
    from clansqt.analysis.clusters.cohesion import cohesion

    places = places_of(document.rows, document.size)[group.rows]
    return str(cohesion(document.edges, places[places >= 0]))
