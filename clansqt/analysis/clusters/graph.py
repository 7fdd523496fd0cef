"""Edges arranged by node, and clusters as lists of nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.model.arrays import NO_ROWS, Rows, as_rows
from clansqt.model.edges import Edges

Nodes = NDArray[np.uint32]


class Graph(NamedTuple):
    """Node i's entries are `starts[i]` up to `starts[i + 1]`. Unsigned indices spare numba a test."""

    starts: NDArray[np.uint64]
    partners: Nodes
    weights: NDArray[np.float32]


def graph_of(edges: Edges, *, one_way: bool = False) -> Graph:
    """With `one_way`, only an edge's second node lists it, and the edges may come in any order."""
    first, second = edges.first.view(np.uint32), edges.second.view(np.uint32)
    # A node's higher partners already lie together, so they are copied in one piece after the lower ones.
    runs = np.searchsorted(first[: 0 if one_way else None], np.arange(edges.size + 1, dtype=np.uint32))
    entries = len(edges) + runs[-1]
    graph = Graph(np.zeros(edges.size + 1, np.uint64), np.empty(entries, np.uint32), np.empty(entries, np.float32))
    _fill(first, second, edges.attraction, runs.view(np.uint64), graph)
    return graph


@kernel()
def _fill(first: Nodes, second: Nodes, weights: NDArray[np.float32], runs: NDArray[np.uint64], graph: Graph) -> None:
    # Each node's counter moves from its start to its end, which is the next node's start.
    free, start, one = graph.starts[1:], np.uint64(0), np.uint64(1)
    for owner in second:
        free[owner] += one
    for node in range(len(free)):
        free[node], start = start, start + free[node] + runs[node + 1] - runs[node]
    for edge in range(len(second)):
        entry = free[second[edge]]
        graph.partners[entry], graph.weights[entry], free[second[edge]] = first[edge], weights[edge], entry + one
    for node in range(len(free)):
        entry, run, count = free[node], runs[node], runs[node + 1] - runs[node]
        for step in range(count):
            graph.partners[entry + step], graph.weights[entry + step] = second[run + step], weights[run + step]
        free[node] = entry + count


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
