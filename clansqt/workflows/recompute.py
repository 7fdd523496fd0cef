"""New values from the same sources, under the groups, colours and positions that the user already has."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from clansqt.core.errors import UserError
from clansqt.model.arrays import Floats, Rows, as_rows, rows_of
from clansqt.model.attributes import Attribute, find_attribute, with_attributes
from clansqt.model.dataset import Dataset
from clansqt.model.document import Document
from clansqt.model.groups import Group, GroupLook, GroupSet, groups_by_label, palette_colour
from clansqt.model.recipe import Note, Recipe
from clansqt.model.scope import Scope, Subset
from clansqt.workflows.opening import open_recipe


def recompute(document: Document, measure: str | None = None, **options: Any) -> Document:
    """Read the sources again, with another measure or other options if they are given."""
    recipe = recipe_of(document)
    if measure not in (None, recipe.measure):
        recipe = replace(recipe, measure=measure, options={})
    fresh = open_recipe(replace(recipe, options={**recipe.options, **options})).document
    return carried_over(document, fresh, counterparts(fresh, document))


def recipe_of(document: Document) -> Recipe:
    if document.recipe is None:
        raise UserError("This map does not say which data it was made from. Open that data instead.")
    return document.recipe


def counterparts(items: Document, among: Document | Dataset, rows: Sequence[int] | None = None) -> Rows:
    """For each item the row of the same name in `among`, or -1. Namesakes are told apart by their attributes."""
    offered, asking = defaultdict(list), defaultdict(list)
    for row in range(len(among.names)) if rows is None else rows:
        offered[among.names[row]].append(row)
    for row, name in enumerate(items.names):
        asking[name].append(row)
    shared = [(own, other) for own in items.attributes for other in among.attributes if own.name == other.name]
    found = np.full(items.size, -1, dtype=np.int32)
    for name, own_rows in asking.items():
        others = offered[name]
        if len(own_rows) == len(others) == 1:
            found[own_rows[0]] = others[0]
            continue
        described = defaultdict(list)
        for row in reversed(others):
            described[tuple(other.text(row) for _, other in shared)].append(row)
        for row in own_rows:
            if alike := described[tuple(own.text(row) for own, _ in shared)]:
                found[row] = alike.pop()
        # Namesakes whose attributes were corrected go by their order.
        unmatched, free = [row for row in own_rows if found[row] < 0], sorted(chain(*described.values()))
        if len(unmatched) == len(free):
            found[unmatched] = free
    return found


def carried_over(old: Document, fresh: Document, old_rows: Rows) -> Document:
    """`old_rows` holds the row in `old` of each item of `fresh`, or -1."""
    kept = old_rows >= 0
    if not kept.any():
        note = Note("No item has its old name, so groups and positions start afresh.")
        return fresh.changed(notes=(*fresh.notes, note))
    new_rows = np.full(old.size, -1, dtype=np.int32)
    new_rows[old_rows[kept]] = rows_of(kept)

    def renumbered(rows: Rows) -> Rows:
        return new_rows[rows][new_rows[rows] >= 0]

    def placed(positions: Floats | None) -> Floats | None:
        return None if positions is None else _placed(positions[old_rows], kept, fresh)

    sets = tuple(_regrouped(groups, renumbered, old, fresh, old_rows) for groups in old.group_sets)
    has_groups = any(each.groups for each in old.group_sets)
    subsets = (Subset(np.sort(renumbered(each.rows)), placed(each.outer_positions)) for each in old.scope.subsets)
    scope = Scope(np.sort(renumbered(old.scope.left_out)), tuple(each for each in subsets if len(each.rows)))
    changes = (
        Note("New items", tuple(fresh.names[row] for row in rows_of(~kept))),
        Note("Items that are no longer there", tuple(old.names[row] for row in rows_of(new_rows < 0))),
    )
    return old.changed(
        names=old.names if old.names == fresh.names else fresh.names,
        pairs=fresh.pairs,
        sequences=fresh.sequences,
        attributes=_attributes(old, fresh, old_rows),
        positions=placed(old.positions),
        rule=old.rule if _same_scale(old, fresh) else replace(old.rule, cutoff=fresh.rule.cutoff),
        group_sets=sets if has_groups else fresh.group_sets,
        active_set=old.active_set if has_groups else fresh.active_set,
        scope=scope if len(scope.rows(fresh.size)) else fresh.scope,
        recipe=fresh.recipe,
        notes=(*fresh.notes, *(note for note in changes if note.items)),
    )


def _attributes(old: Document, fresh: Document, old_rows: Rows) -> tuple[Attribute, ...]:
    """Attached columns stay, and the others get their new values under the colours that they had."""
    gradients = {each.name: each.gradient for each in old.attributes}
    renewed = [replace(each, gradient=gradients.get(each.name)) for each in fresh.attributes]
    return with_attributes([each.take(old_rows) for each in old.attributes], renewed)


def _same_scale(old: Document, fresh: Document) -> bool:
    """Whether the user's cutoff still means the same."""
    before, after = recipe_of(old), recipe_of(fresh)
    same_recipe = replace(before, sources=after.sources, attribute_tables=after.attribute_tables) == after
    return same_recipe and old.pairs.kind is fresh.pairs.kind


def _placed(positions: Floats, kept: np.ndarray, fresh: Document) -> Floats:
    """New items start among the old ones that they are linked to, or else in the middle."""
    if kept.all():
        return positions
    edges = fresh.edges
    sums, weights = np.zeros((fresh.size, 3)), np.zeros(fresh.size)
    for own, other in ((edges.first, edges.second), (edges.second, edges.first)):
        links = np.flatnonzero(~kept[own] & kept[other] & (edges.attraction > 0))
        np.add.at(sums, own[links], positions[other[links]] * edges.attraction[links, None])
        np.add.at(weights, own[links], edges.attraction[links])
    linked = weights > 0
    positions[~kept] = positions[kept].mean(axis=0)
    positions[linked] = sums[linked] / weights[linked, None]
    jitter = np.random.default_rng(0).normal(size=(np.count_nonzero(~kept), 3))
    positions[~kept] += 0.02 * positions[kept].std(axis=0) * jitter
    return positions


def _regrouped(
    groups: GroupSet, renumbered: Callable[[Rows], Rows], old: Document, fresh: Document, old_rows: Rows
) -> GroupSet:
    """In a set that was made from a column, new items and those whose value was corrected follow the column."""
    members = [replace(group, rows=renumbered(group.rows)) for group in groups.groups]
    before, after = (find_attribute(each.attributes, groups.name) for each in (old, fresh))
    if not members or before is None or after is None:
        return replace(groups, groups=tuple(members))
    old_labels = before.texts()
    moved = [
        label if row < 0 or label != old_labels[row] else ""
        for label, row in zip(after.texts(), old_rows.tolist(), strict=True)
    ]
    # A renamed group is still the one that its members' value stands for.
    places = {
        labels.pop(): place
        for place, group in enumerate(groups.groups)
        if len(labels := {old_labels[row] for row in group.rows.tolist()}) == 1
    } | {group.name: place for place, group in enumerate(members)}
    leaving = rows_of(np.array(moved, dtype=bool))
    members = [replace(group, rows=group.rows[~np.isin(group.rows, leaving)]) for group in members]
    for arrival in groups_by_label(groups.name, moved).groups:
        if (place := places.get(arrival.name)) is None:
            members.append(Group(arrival.name, arrival.rows, GroupLook(palette_colour(len(members)))))
        else:
            members[place] = replace(members[place], rows=as_rows(np.union1d(members[place].rows, arrival.rows)))
    return replace(groups, groups=tuple(members))
