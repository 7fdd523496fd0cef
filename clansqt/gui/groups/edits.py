"""What can be done to groups and to their sets, each as one step of undo."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from clansqt.gui.frame.workbench import SelectMode, Workbench
from clansqt.model.arrays import NO_ROWS, mask_of, rows_of
from clansqt.model.groups import Group, GroupLook, GroupSet, palette_colour


def _restyled(group: Group, look: dict[str, Any]) -> Group:
    """The same group if nothing changes, which then is no step of undo."""
    changes = any(getattr(group.look, name) != value for name, value in look.items())
    return replace(group, look=replace(group.look, **look)) if changes else group


class GroupEdits:
    """`chosen` holds indices into the active set."""

    def __init__(self, workbench: Workbench):
        self._workbench = workbench

    @property
    def groups(self) -> tuple[Group, ...]:
        return self._workbench.document.groups.groups

    def _store(self, label: str, groups: Iterable[Group]) -> None:
        document, groups = self._workbench.document, tuple(groups)
        if groups != self.groups:
            self._workbench.edit(label, document.regrouped(replace(document.groups, groups=groups)))

    def _change(self, label: str, chosen: Iterable[int], change: Callable[[Group], Group]) -> None:
        chosen = set(chosen)
        self._store(label, (change(group) if at in chosen else group for at, group in enumerate(self.groups)))

    def create(self) -> None:
        """From the selection, on top. The selection is dropped, so that the new colour shows."""
        names, colours = {each.name for each in self.groups}, {each.look.colour for each in self.groups}
        name = next(name for number in count(1) if (name := f"Group {number}") not in names)
        unused = (colour for index in range(len(colours) + 1) if (colour := palette_colour(index)) not in colours)
        group = Group(name, self._workbench.selection, GroupLook(next(unused, palette_colour(len(self.groups)))))
        document = self._workbench.document
        grouped = document.regrouped(replace(document.groups, groups=(group, *self.groups)))
        self._workbench.edit("New group", grouped, selection=NO_ROWS)

    def rename(self, index: int, name: str) -> None:
        if name.strip() not in ("", self.groups[index].name):
            self._change("Rename group", [index], lambda group: replace(group, name=name.strip()))

    def restyle(self, label: str, chosen: Iterable[int], **look: Any) -> None:
        self._change(label, chosen, lambda group: _restyled(group, look))

    def set_hidden(self, chosen: Iterable[int], hidden: bool) -> None:
        self.restyle("Hide group" if hidden else "Show group", chosen, hidden=hidden)

    def show_only(self, chosen: Sequence[int]) -> None:
        shown = set(chosen)
        self._restyle_each("Hide other groups", ({"hidden": at not in shown} for at in range(len(self.groups))))

    def _restyle_each(self, label: str, looks: Iterable[dict[str, Any]]) -> None:
        paired = zip(self.groups, looks, strict=True)
        self._store(label, (_restyled(group, look) for group, look in paired))

    def delete(self, chosen: Sequence[int]) -> None:
        doomed = set(chosen)
        self._store("Delete group", (group for at, group in enumerate(self.groups) if at not in doomed))

    def add_selection(self, chosen: Sequence[int]) -> None:
        self._combine("Add to group", chosen, np.logical_or)

    def remove_selection(self, chosen: Sequence[int]) -> None:
        self._combine("Remove from group", chosen, lambda members, selected: members & ~selected)

    def _combine(self, label: str, chosen: Sequence[int], combine: Callable[..., Any]) -> None:
        size = self._workbench.document.size
        selected = mask_of(self._workbench.selection, size)

        def combined(group: Group) -> Group:
            return replace(group, rows=rows_of(combine(mask_of(group.rows, size), selected)), confidence=None)

        self._change(label, chosen, combined)

    def select_members(self, chosen: Sequence[int], mode: SelectMode = "replace") -> None:
        self._workbench.select(np.concatenate([NO_ROWS, *(self.groups[at].rows for at in chosen)]), mode)

    def move(self, chosen: Sequence[int], step: int) -> list[int]:
        """One place up (-1) or down (1). Returns where the groups now are."""
        if not chosen or min(chosen) + step < 0 or max(chosen) + step >= len(self.groups):
            return list(chosen)
        groups = list(self.groups)
        for at in sorted(chosen, reverse=step > 0):
            groups[at], groups[at + step] = groups[at + step], groups[at]
        self._store("Reorder groups", groups)
        return [at + step for at in chosen]

    def sort(self, key: Callable[[Group], Any]) -> None:
        self._store("Sort groups", sorted(self.groups, key=key))

    def recolour(self, *, shuffled: bool) -> None:
        indices = list(range(len(self.groups)))
        if shuffled:
            indices = random.sample(range(max(40, len(indices))), len(indices))
        self._restyle_each("Recolour groups", ({"colour": palette_colour(at)} for at in indices))

    def drop_empty(self) -> None:
        self._store("Delete empty groups", (group for group in self.groups if len(group.rows)))

    def add_set(self, groups: GroupSet) -> None:
        self._workbench.edit("New set of groups", self._workbench.document.with_group_set(groups))

    def rename_set(self, name: str) -> None:
        document = self._workbench.document
        self._workbench.edit("Rename set", document.regrouped(replace(document.groups, name=name)))

    def delete_set(self) -> None:
        sets, active = self._workbench.document.group_sets, self._workbench.document.active_set
        remaining = (*sets[:active], *sets[active + 1 :]) or (GroupSet(),)
        self._workbench.change("Delete set", group_sets=remaining, active_set=max(active - 1, 0))
