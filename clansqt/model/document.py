"""The document: one immutable value. An edit makes a new one that shares what did not change."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows
from clansqt.model.attributes import Attribute, find_attribute, with_attributes
from clansqt.model.camera import Camera
from clansqt.model.edges import EdgeRule, Edges, edges_of
from clansqt.model.forces import Forces
from clansqt.model.groups import GroupSet
from clansqt.model.pairs import Pairs
from clansqt.model.recipe import Note, Recipe
from clansqt.model.scope import WHOLE, Scope, Subset
from clansqt.model.style import Style
from clansqt.model.views import Views

LENGTH = "Sequence length"


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Items are row numbers. `rows`, `shown_pairs`, `edges` and `shown_positions` cover the scope."""

    names: tuple[str, ...]
    pairs: Pairs
    sequences: tuple[str, ...] | None = None
    attributes: tuple[Attribute, ...] = ()
    positions: Floats | None = None
    """(items, 3). Inside a subset these are the subset's own."""
    laid_out: bool = False
    """False while the positions are missing or a random start."""
    rounds_done: int = 0
    rule: EdgeRule = field(default_factory=EdgeRule)
    forces: Forces = field(default_factory=Forces)
    group_sets: tuple[GroupSet, ...] = field(default_factory=lambda: (GroupSet(),))
    """Never empty."""
    active_set: int = 0
    scope: Scope = WHOLE
    style: Style = field(default_factory=Style)
    views: Views = field(default_factory=Views)
    cameras: Mapping[str, Camera] = field(default_factory=dict)
    """By the view's name; the map's is "map"."""
    recipe: Recipe | None = None
    notes: tuple[Note, ...] = ()
    """What was left out or changed when the values were made."""
    foreign: Mapping[str, str] = field(default_factory=dict)
    """Parameters and blocks of other programs, kept as read."""

    def __repr__(self) -> str:
        return f"<Document: {self.size} items, {self.pairs.count} pairs ({self.pairs.kind})>"

    def changed(self, **fields: Any) -> "Document":
        return replace(self, **fields)

    @property
    def size(self) -> int:
        return len(self.names)

    @cached_property
    def rows(self) -> Rows:
        """The items in scope, ascending."""
        return self.scope.rows(self.size)

    @property
    def shown_pairs(self) -> Pairs:
        """Numbered by place in `rows`."""
        return self.pairs if self.scope.is_whole else _restricted(self.pairs, self.scope)

    @property
    def edges(self) -> Edges:
        """Numbered by place in `rows`. The same object until the pairs, rule or scope change."""
        return _edges(self.shown_pairs, self.rule)

    @property
    def shown_positions(self) -> Floats | None:
        return self.positions if self.positions is None or self.scope.is_whole else self.positions[self.rows]

    def moved(self, shown_positions: NDArray[np.floating], **fields: Any) -> "Document":
        """With new (len(rows), 3) positions for the items in scope."""
        if self.scope.is_whole:
            positions = shown_positions.astype(np.float64)
        else:
            positions = np.zeros((self.size, 3)) if self.positions is None else self.positions.copy()
            positions[self.rows] = shown_positions
        return self.changed(positions=positions, **{"laid_out": True, **fields})

    def inside(self, rows: Rows) -> "Document":
        subsets = (*self.scope.subsets, Subset(rows, self.positions))
        return self.changed(scope=replace(self.scope, subsets=subsets))

    def outside(self) -> "Document":
        *outer, inner = self.scope.subsets
        return self.changed(scope=replace(self.scope, subsets=tuple(outer)), positions=inner.outer_positions)

    @property
    def groups(self) -> GroupSet:
        return self.group_sets[self.active_set]

    def regrouped(self, groups: GroupSet) -> "Document":
        """With the active set replaced."""
        sets = self.group_sets
        return self.changed(group_sets=(*sets[: self.active_set], groups, *sets[self.active_set + 1 :]))

    def with_group_set(self, groups: GroupSet) -> "Document":
        """With one more set, under a name of its own, made active. It takes the place of a lone empty set."""
        sets = self.group_sets if len(self.group_sets) > 1 or self.groups.groups else ()
        taken = {each.name for each in sets}
        names = (groups.name, *(f"{groups.name} {number}" for number in range(2, len(sets) + 2)))
        named = replace(groups, name=next(name for name in names if name not in taken))
        return self.changed(group_sets=(*sets, named), active_set=len(sets))

    def with_attributes(self, *attributes: Attribute) -> "Document":
        return self.changed(attributes=with_attributes(self.attributes, attributes))

    @property
    def attribute_names(self) -> list[str]:
        """The names that `attribute` knows, the sequences' length included."""
        stored = [each.name for each in self.attributes]
        return stored if self.sequences is None or LENGTH in stored else [*stored, LENGTH]

    def attribute(self, name: str) -> Attribute:
        if found := find_attribute(self.attributes, name):
            return found
        if self.sequences is not None and name.casefold() == LENGTH.casefold():
            return Attribute(LENGTH, np.array([len(each) - each.count("-") for each in self.sequences], np.float64))
        known = ", ".join(self.attribute_names) or "none"
        raise UserError(f"There is no column “{name}”. The columns are: {known}.")


_edges = remember_last(edges_of)


@remember_last
def _restricted(pairs: Pairs, scope: Scope) -> Pairs:
    return pairs.restricted(scope.rows(pairs.size))
