"""A document's neighbour-joining tree, rooted."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from clansqt.analysis.distances import Distances, distance_notes, distances_of
from clansqt.analysis.naming import rows_named
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows, as_rows, mask_of
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.trees import Tree
from clansqt.model.views import Support


@dataclass(frozen=True, eq=False)
class Joins:
    """An unrooted tree. The items are the first nodes, and children come before their parents."""

    parents: Rows
    lengths: Floats

    @property
    def size(self) -> int:
        return len(self.parents) // 2 + 1

    @cached_property
    def digest(self) -> str:
        return blake2b(self.parents.tobytes() + self.lengths.round(9).tobytes(), digest_size=8).hexdigest()

    def sums_below(self, of_items: list[int]) -> list[int]:
        """For each node the sum over the items below it."""
        sums = of_items + [0] * (len(self.parents) - self.size)
        for node, parent in enumerate(self.parents[:-1].tolist()):
            sums[parent] += sums[node]
        return sums

    @cached_property
    def neighbours(self) -> list[list[tuple[int, int]]]:
        """For each node its neighbours and the branches to them. A branch is named after its lower node."""
        neighbours: list[list[tuple[int, int]]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[:-1].tolist()):
            neighbours[node].append((parent, node))
            neighbours[parent].append((node, node))
        return neighbours


@remember_last
def joins_of(distances: Distances) -> Joins:
    from clansqt.analysis.joining import neighbour_joining

    parents, lengths = neighbour_joining(distances.condensed, distances.size)
    return Joins(parents, np.maximum(lengths, 0))


def tree_of(document: Document) -> Tree:
    """Rooted as the document's tree view says, and with its bootstrap support if that still applies."""
    return _tree_and_notes(document)[0]


def tree_notes(document: Document) -> list[Note]:
    return [*_tree_and_notes(document)[1], *distance_notes(document)]


def valid_support(document: Document) -> Support | None:
    support, joins = document.views.support, joins_of(distances_of(document, "A tree"))
    fits = support and support.tree == joins.digest and len(support.counts) == len(joins.parents)
    return support if fits else None


def _tree_and_notes(document: Document) -> tuple[Tree, list[Note]]:
    name = document.views.tree.outgroup
    distances = distances_of(document, "A tree")
    named = None if name is None else _outgroup_rows(document, name)
    joins, rows = joins_of(distances), document.rows[distances.places]
    outgroup = np.zeros(len(rows), dtype=bool) if named is None else mask_of(named, document.size)[rows]
    words = (name or "").replace("\n", "; ")
    title = f"“{words}”" if len(words) <= 60 else f"“{words[:59]}…”"
    if outgroup.all():
        raise UserError(f"The outgroup {title} holds every item of the tree.")
    if outgroup.any():
        branch, misplaced = _outgroup_branch(joins, outgroup)
        height = joins.lengths[branch] / 2
        rooting = f"as near as can be to {title}, which is not one clade" if misplaced else f"on {title}"
    else:
        branch, height = _midpoint(joins)
        rooting = "at the midpoint" + ("" if name is None else f", since {title} is not in it")
    notes = [Note(f"Neighbour-joining tree, rooted {rooting}.")]
    if support := valid_support(document):
        notes.append(Note(f"Support is in per cent of {support.replicates:,} bootstrap replicates."))
    return _rooted(joins, branch, height, rows.tobytes(), support), notes


def _outgroup_rows(document: Document, text: str) -> Rows:
    """One item or group, or several between line ends, semicolons or commas."""
    separator = next((each for each in "\n;" if each in text), ",")
    try:
        return rows_named(document, text, "outgroup", or_group=True)
    except UserError:
        if not (names := {name.strip() for name in text.split(separator)} - {"", text.strip()}):
            raise
    exact = as_rows([row for row, name in enumerate(document.names) if name in names])
    others = (rows_named(document, name, "outgroup", or_group=True) for name in sorted(names - set(document.names)))
    return np.concatenate([exact, *others])


def _outgroup_branch(joins: Joins, outgroup: NDArray[np.bool_]) -> tuple[int, int]:
    """The branch that best parts the outgroup from the rest, and the items on its wrong side."""
    surplus = np.array(joins.sums_below(np.where(outgroup, 1, -1).tolist())[:-1])
    misplaced = np.minimum(outgroup.sum() - surplus, (~outgroup).sum() + surplus)
    return int(misplaced.argmin()), int(misplaced.min())


@remember_last
def _midpoint(joins: Joins) -> tuple[int, float]:
    """The branch that holds the middle of the longest path, and how far above its lower node that is."""
    parents, lengths = joins.parents.tolist(), joins.lengths.tolist()
    reach = [0.0] * len(parents)
    deepest_child = [-1] * len(parents)
    longest, top = -1.0, -1
    for node, parent in enumerate(parents[:-1]):
        through = reach[node] + lengths[node]
        if reach[parent] + through > longest:
            longest, top = reach[parent] + through, parent
        if through >= reach[parent]:
            reach[parent], deepest_child[parent] = through, node
    branch = deepest_child[top]
    while reach[branch] > longest / 2:
        branch = deepest_child[branch]
    return branch, min(longest / 2 - reach[branch], lengths[branch])


@remember_last
def _rooted(joins: Joins, branch: int, height: float, row_bytes: bytes, support: Support | None) -> Tree:
    """The root lies `height` above the lower node of `branch`. Of two sisters, the smaller comes first."""
    size, lengths = joins.size, joins.lengths.tolist()
    below = joins.sums_below([1] * size)
    upper = int(joins.parents[branch])
    nodes = [(-1, 0.0, 0, size, branch)]
    leaves: list[int] = []
    # Each entry: leaves, node, the branch to it, that branch's length, and the parent's new number.
    pending = [
        (below[branch], branch, branch, height, 0),
        (size - below[branch], upper, branch, lengths[branch] - height, 0),
    ]
    pending.sort(reverse=True)
    while pending:
        count, node, arrival, length, parent = pending.pop()
        children = (
            (below[via] if via == child else size - below[via], child, via, lengths[via], len(nodes))
            for child, via in joins.neighbours[node]
            if via != arrival
        )
        pending += sorted(children, reverse=True)
        nodes.append((parent, length, len(leaves), len(leaves) + count, arrival))
        if node < size:
            leaves.append(node)

    parents, new_lengths, starts, stops, branches = map(np.array, zip(*nodes, strict=True))
    shares = np.full(len(nodes), np.nan)
    if support:
        informative = (stops - starts > 1) & (stops - starts < size - 1)
        shares[informative] = np.array(support.counts)[branches[informative]] / support.replicates
    rows = np.frombuffer(row_bytes, dtype=np.int32)
    return Tree(rows[leaves], as_rows(parents), new_lengths, as_rows(starts), as_rows(stops), shares)
