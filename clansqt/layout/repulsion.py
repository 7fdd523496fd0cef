"""The push of all nodes on each other, for a repulsion factor of 1."""

import math

import numpy as np

from clansqt.layout import tree
from clansqt.layout.arrays import Quads, Singles, new_quads
from clansqt.layout.pushes import LONGEST_SUM, push
from clansqt.layout.threads import running_on, threads_for
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.forces import Forces

TREE_FROM = {2: 1200, 3: 2000}
"""By dimensions: the number of moving nodes from which the tree is faster than the exact sum."""

_ERROR_SHARE = 0.004
"""A light cell is not opened if its error is small beside the usual push, N / the map's radius."""


def _ranges(size: int, length: int) -> Rows:
    """Rows of start, stop and 0."""
    starts = np.arange(0, size, length)
    return as_rows(np.column_stack([starts, np.minimum(starts + length, size), 0 * starts]))


class Exact:
    """The exact sum over `size` nodes, on those in `rows`."""

    def __init__(self, size: int, rows: Rows, forces: Forces):
        self._rows = rows
        self._law = forces.repulsion_exponent, forces.dims == 3, 0.0, 0.0
        self._groups = _ranges(len(rows), 16)
        self._links = np.vstack([as_rows([0, size, 0]), _ranges(size, LONGEST_SUM)])
        self._links[:, tree.NEXT] = len(self._links), *range(2, len(self._links) + 1)
        self._cells = new_quads(len(self._links) * tree.CELL)
        self._cells[tree.PRODUCTS :: tree.CELL, 3] = np.inf
        self._lists = np.empty((threads_for(size * len(rows) / 4), len(self._links), 3), dtype=np.int32)

    def __call__(self, nodes: Quads, floors: Singles, out: Quads) -> None:
        sources = nodes, self._links, self._cells
        with running_on(len(self._lists)):
            push(nodes, floors, self._rows, self._groups, *sources, *self._law, self._lists, out)


class FarField:
    """The sum on all `size` nodes in O(N log N), within about 0.1%."""

    def __init__(self, size: int, forces: Forces):
        angle = 0.45 if forces.repulsion_exponent <= 1 else 0.35
        self._law = forces.repulsion_exponent, forces.dims == 3, angle
        self._share = _ERROR_SHARE if forces.repulsion_exponent == 1 else 0.0
        self._order = np.arange(size, dtype=np.int32)
        self._points = new_quads(size)
        # Room for the worst case. Only the pages that a tree fills take up memory.
        self._links = np.empty((2 * size, 3), dtype=np.int32)
        self._cells = np.empty((2 * size * tree.CELL, 4), dtype=np.float32)
        self._groups = np.empty((size, 3), dtype=np.int32)
        self._stops = np.empty(size, dtype=np.int32)

    def _build(self, nodes: Quads) -> Rows:
        count = tree.build(nodes, self._order, self._points, self._links, self._cells, self._groups, self._stops)
        return self._groups[:count]

    def spatial_order(self, nodes: Quads) -> Rows:
        """The nodes in an order that keeps near ones together."""
        self._build(nodes)
        return self._order.copy()

    def __call__(self, nodes: Quads, floors: Singles, out: Quads) -> None:
        groups = self._build(nodes)
        lists = np.empty((threads_for(300 * len(nodes)), self._links[0, tree.NEXT], 3), dtype=np.int32)
        sources = self._points, self._links, self._cells
        radius = math.sqrt(float(self._cells[tree.SQUARES].sum()) / len(nodes)) or 1.0
        allowed = self._share * len(nodes) / radius
        with running_on(len(lists)):
            push(nodes, floors, self._order, groups, *sources, *self._law, allowed, lists, out)


def fastest(size: int, rows: Rows, forces: Forces) -> Exact | FarField:
    return FarField(size, forces) if len(rows) >= TREE_FROM[forces.dims] else Exact(size, rows, forces)
