"""Edges as springs: the force along one is its weight times its length."""

import numpy as np

from clansqt.layout import adjacency, pulls
from clansqt.layout.arrays import Quads, Singles, new_quads
from clansqt.layout.lanes import WIDTH
from clansqt.layout.threads import running_on, threads_for
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.edges import Edges

_DENSE_FROM = 0.3
"""The share of all pairs from which a matrix is faster than rows of partners."""

_SOLVER_LIMITS = 8, 0.03
"""Iterations, and the share of the residual that may remain. A step needs only a rough solution."""


class Springs:
    """Weights are the edges' values times their lengths to `power`. Node i is row `places[i]`."""

    def __init__(self, edges: Edges, places: Rows, power: int):
        size = edges.size
        self._power = power
        self.dense = power == 0 and 2 * len(edges) > _DENSE_FROM * size * size
        entries = 0 if self.dense else 2 * len(edges) + (adjacency.BUNDLE - 1) * size
        width = -(-size // WIDTH) * WIDTH if self.dense else 0
        starts = np.zeros(size + 2, dtype=np.int64)
        partners, self._values = np.zeros(entries, dtype=np.int32), np.zeros(entries, dtype=np.float32)
        matrix = np.zeros((size * self.dense, width), dtype=np.float32)
        listed = edges.first, edges.second, edges.attraction, places
        self.sums: Singles = np.zeros(size, dtype=np.float32)
        """Each node's total weight."""
        if self.dense:
            adjacency.fill_matrix(*listed, matrix)
            matrix.sum(axis=1, out=self.sums)
        else:
            adjacency.fill_rows(*listed, starts, partners, self._values)
            linked = np.flatnonzero(np.diff(starts[:-1]))
            self.sums[linked] = np.add.reduceat(self._values, starts[linked])
        weights = np.zeros_like(self._values) if power else self._values
        self._graph = starts, partners, weights, matrix, np.zeros((3, width), dtype=np.float32)
        self._threads = threads_for(1.5 * entries + matrix.size / 4)
        self._shares = _shares(starts[:-1], self._threads)
        self._block_sums = np.zeros(self._shares[-1])
        self._room = new_quads(size), new_quads(size), new_quads(size)
        self._laplacian = 1.0, np.zeros(size, dtype=np.float32), self.sums

    def stretch(self, nodes: Quads, out: Quads) -> None:
        """Write the opposite of each node's pull, after bringing the weights up to date."""
        starts, partners, weights, *_ = self._graph
        if self._power:
            adjacency.reweigh(starts, partners, self._values, nodes, self._power, weights, self.sums)
        vectors = nodes, out, out, out
        with running_on(self._threads):
            pulls.sweep(pulls.MULTIPLY, self._graph, self._laplacian, vectors, 0.0, self._shares, self._block_sums)

    def give_way(self, force: Quads, factor: float, shifts: Singles, inverses: Singles, out: Quads) -> None:
        """Write how far the nodes yield to `force`, under a system as `pulls` describes it."""
        self._room[2][:] = force
        system, vectors = (factor, shifts, inverses), (*self._room, out)
        with running_on(self._threads):
            pulls.solve(self._graph, system, vectors, self._shares, self._block_sums, *_SOLVER_LIMITS)


def _shares(starts: adjacency.Starts, threads: int) -> Rows:
    """Split the blocks of rows into one run for each thread, with equal work."""
    size = len(starts) - 1
    borders = np.append(np.arange(0, size, pulls.BLOCK), size)
    # A row costs about as much as a dozen entries.
    work = starts[borders] + 12 * borders
    return as_rows(np.searchsorted(work, np.arange(threads + 1) * work[-1] // threads))
