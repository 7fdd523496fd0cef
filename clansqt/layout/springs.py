"""Edges as springs: the force along one is its weight times its length."""

import numpy as np

from clansqt.core.vectors import WIDTH
from clansqt.layout import adjacency, pulls
from clansqt.layout.arrays import Quads, Singles
from clansqt.layout.threads import share, threads_for
from clansqt.model.arrays import Floats, Rows
from clansqt.model.edges import Edges

_PASSES = 4


def is_dense(edges: Edges) -> bool:
    """Whether a matrix is faster than rows of partners. A small one stays in the processor's cache."""
    return 2 * len(edges) > (0.15 if edges.size <= 2000 else 0.35) * edges.size**2


class DenseSprings:
    """For a nearly complete graph, with the edges' values as weights."""

    def __init__(self, edges: Edges):
        size = edges.size
        self._panels = np.zeros((-(-size // WIDTH), size * WIDTH), dtype=np.float32)
        adjacency.fill_panels(edges.first, edges.second, edges.attraction, self._panels)
        self.sums: Singles = self._panels.sum(axis=0).reshape(size, WIDTH).sum(axis=1)
        """Each node's total weight."""
        self._rows = np.arange(size, dtype=np.int32)
        self._threads, self._both_threads = threads_for(size * size / 3), threads_for(size * size * 0.8)

    def reweigh(self, nodes: Quads) -> None:
        """These weights never change."""

    def stretch(self, nodes: Quads, out: Quads) -> None:
        """Write the opposite of each node's pull."""
        share(self._threads, pulls.pull_panels, self._panels, self._rows, nodes, out)

    def pull_and_push(self, nodes: Quads, law: tuple[float, float, float], out: Quads) -> None:
        share(self._both_threads, pulls.pull_and_push, self._panels, self._rows, nodes, law, out)


class SparseSprings:
    """Weights are the edges' values times their lengths to `power`. Node i is row `places[i]`."""

    def __init__(self, edges: Edges, places: Rows, power: int = 0):
        size, entries = edges.size, 2 * len(edges) + (adjacency.BUNDLE - 1) * edges.size
        self._power = power
        starts = np.zeros(size + 2, dtype=np.int64)
        partners, self._values = np.zeros(entries, dtype=np.int32), np.zeros(entries, dtype=np.float32)
        adjacency.fill_rows(edges.first, edges.second, edges.attraction, places, starts, partners, self._values)
        self.lengths = np.diff(starts[:-1])
        """Of the rows."""
        self.sums: Singles = np.zeros(size, dtype=np.float32)
        linked = np.flatnonzero(self.lengths)
        self.sums[linked] = np.add.reduceat(self._values, starts[linked])
        self._graph = starts, partners, np.zeros_like(self._values) if power else self._values
        self._threads = threads_for(2 * entries)

    def reweigh(self, nodes: Quads) -> None:
        if self._power:
            starts, partners, weights = self._graph
            adjacency.reweigh(starts, partners, self._values, nodes, self._power, weights, self.sums)

    def stretch(self, nodes: Quads, out: Quads) -> None:
        share(self._threads, pulls.pull_rows, *self._graph, nodes, out)

    def clumps(self) -> Rows:
        """A label for each row, shared by nodes that hang together tightly."""
        size = len(self.sums)
        labels, votes = np.arange(size, dtype=np.int32), np.zeros(size, dtype=np.float32)
        for _ in range(_PASSES):
            if adjacency.follow_neighbours(*self._graph, labels, votes) < size / 10:
                break
        return labels

    def ties(self, labels: Rows) -> Floats:
        """For each label, the weight of the edges that leave its rows."""
        ties = np.zeros(labels.max() + 1)
        adjacency.add_ties(*self._graph, labels, ties)
        return ties
