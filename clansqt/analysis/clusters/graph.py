"""Edges arranged by node, and clusters as lists of nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.model.arrays import NO_ROWS, Rows, as_rows
from clansqt.model.edges import Edges


class Graph(NamedTuple):
    """Node i's entries are `starts[i]` up to `starts[i + 1]`. Unsigned indices spare numba a test."""

    starts: NDArray[np.uint64]
    partners: NDArray[np.uint32]
    weights: NDArray[np.float32]


def graph_of(edges: Edges, *, one_way: bool = False) -> Graph:
    """With `one_way`, only an edge's second node lists it."""
    entries = len(edges) * (1 if one_way else 2)
    graph = Graph(np.zeros(edges.size + 2, np.uint64), np.empty(entries, np.uint32), np.empty(entries, np.float32))
    _fill(edges.first.view(np.uint32), edges.second.view(np.uint32), edges.attraction, one_way, graph)
    return graph._replace(starts=graph.starts[:-1])


@kernel()
def _fill(
    first: NDArray[np.uint32], second: NDArray[np.uint32], weights: NDArray[np.float32], one_way: bool, graph: Graph
) -> None:
    # Each node's counter moves from its start to its end, which is the next node's start.
    counts, free = graph.starts[2:], graph.starts[1:]
    for owners in (second, first):
        for owner in owners:
            counts[owner] += 1
        if one_way:
            break
    for node in range(1, len(counts)):
        counts[node] += counts[node - 1]
    for listed, owners in ((first, second), (second, first)):
        for edge in range(len(owners)):
            entry = free[owners[edge]]
            graph.partners[entry], graph.weights[entry] = listed[edge], weights[edge]
            free[owners[edge]] += 1
        if one_way:
            break


def kept(edges: Edges, mask: NDArray[np.bool_]) -> Edges:
    return edges if mask.all() else Edges(edges.size, edges.first[mask], edges.second[mask], edges.attraction[mask])


@dataclass(frozen=True, eq=False)
class Clusters:
    """Largest first, and otherwise in the order of their discovery. They may overlap."""

    sizes: NDArray[np.intp]
    members: Rows
    """One cluster after another, each ascending."""

    @classmethod
    def of_labels(cls, labels: NDArray[np.integer], min_size: int) -> "Clusters":
        """`labels` has a cluster's number for each node."""
        sizes = np.bincount(labels)
        order = np.lexsort((labels, -sizes[labels]))
        sizes = -np.sort(-sizes[sizes >= max(min_size, 1)])
        return cls(sizes, as_rows(order[: sizes.sum()]))

    @classmethod
    def of_lists(cls, lists: Sequence[Rows]) -> "Clusters":
        ordered = sorted(lists, key=len, reverse=True)
        return cls(np.array([len(each) for each in ordered], np.intp), np.concatenate([NO_ROWS, *ordered]))

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Rows]:
        return iter(np.split(self.members, np.cumsum(self.sizes))[:-1])

    @property
    def owners(self) -> NDArray[np.intp]:
        """The cluster of each entry of `members`."""
        return np.repeat(np.arange(len(self)), self.sizes)
