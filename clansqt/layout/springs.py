"""Edges as springs: the force along one is its weight times its length."""

import numpy as np

from clansqt.layout import pulls
from clansqt.layout.arrays import Quads, Singles, new_quads
from clansqt.layout.lanes import WIDTH
from clansqt.layout.threads import running_on, threads_for
from clansqt.model.arrays import Rows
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
        entries, width = (0, -(-size // WIDTH) * WIDTH) if self.dense else (2 * len(edges), 0)
        starts = np.zeros(size + 2, dtype=np.int64)
        partners, self._values = np.empty(entries, dtype=np.int32), np.empty(entries, dtype=np.float32)
        matrix = np.zeros((size * self.dense, width), dtype=np.float32)
        listed = edges.first, edges.second, edges.attraction, places
        self.sums: Singles = np.zeros(size, dtype=np.float32)
        """Each node's total weight."""
        if self.dense:
            pulls.fill_matrix(*listed, matrix)
            matrix.sum(axis=1, out=self.sums)
        else:
            pulls.fill_rows(*listed, starts, partners, self._values)
            linked = np.flatnonzero(np.diff(starts[:-1]))
            self.sums[linked] = np.add.reduceat(self._values, starts[linked])
        self._graph = starts, partners, np.empty_like(self._values) if power else self._values, matrix
        self._axes = np.zeros((3, width), dtype=np.float32)
        self._threads = threads_for(1.5 * entries + matrix.size / 4)
        self._room = new_quads(size), new_quads(size), new_quads(size)

    def stretch(self, nodes: Quads, out: Quads) -> None:
        """Write the opposite of each node's pull, after bringing the weights up to date."""
        starts, partners, weights, _ = self._graph
        if self._power:
            pulls.reweigh(starts, partners, self._values, nodes, self._power, weights, self.sums)
        with running_on(self._threads):
            pulls.multiply(self._graph, self._axes, self._threads, nodes, out)

    def give_way(self, force: Quads, factor: float, shifts: Singles, inverses: Singles, out: Quads) -> int:
        """Write how far the nodes yield to `force`; see `pulls.solve`."""
        system = factor, shifts, inverses
        with running_on(self._threads):
            return pulls.solve(
                self._graph, self._axes, self._threads, system, _SOLVER_LIMITS, force, self._room, out
            )
