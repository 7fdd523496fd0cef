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


def runs_of(nodes: Rows, size: int) -> NDArray[np.uint64]:
    """Where each of `size` nodes begins among the ascending `nodes`, and the end."""
    return np.searchsorted(nodes, np.arange(size + 1, dtype=np.int32)).astype(np.uint64)


def graph_of(edges: Edges, *, one_way: bool = False, weighted: bool = True) -> Graph:
    """With `one_way`, only an edge's second node lists it."""
    first, second = edges.first.view(np.uint32), edges.second.view(np.uint32)
    # A node's higher partners already lie together, so they are copied in one piece after the lower ones.
    runs = runs_of(NO_ROWS if one_way else edges.first, edges.size)
    entries = len(edges) + int(runs[-1])
    starts, weights = np.zeros(edges.size + 1, np.uint64), np.empty(entries if weighted else 0, np.float32)
    graph = Graph(starts, np.empty(entries, np.uint32), weights)
    _fill(first, second, edges.attraction, runs, graph)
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
        graph.partners[entry], free[second[edge]] = first[edge], entry + one
        if len(graph.weights):
            graph.weights[entry] = weights[edge]
    for node in range(len(free)):
        entry, run, count = free[node], runs[node], runs[node + 1] - runs[node]
        for step in range(count):
            graph.partners[entry + step] = second[run + step]
            if len(graph.weights):
                graph.weights[entry + step] = weights[run + step]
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
