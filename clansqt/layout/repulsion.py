"""The push of all nodes on each other, for a repulsion factor of 1."""

import math

import numpy as np

from clansqt.layout import tree
from clansqt.layout.arrays import Quads, Singles, new_quads
from clansqt.layout.pushes import push_by_tree, push_exactly
from clansqt.layout.threads import share, threads_for
from clansqt.model.arrays import Rows
from clansqt.model.forces import Forces

TREE_FROM = {2: 1500, 3: 2000}
"""By dimensions: the number of moving nodes from which the tree is faster than the exact sum."""

_ERROR_SHARE = 0.004
"""A light cell is not opened if its error is small beside the usual push, N / the map's radius."""

_ANGLE, _ROUGH_ANGLE = 0.45, 0.9
"""A cell is far if its radius over its distance is smaller."""

_MOST_GROWTH = 1.12


def _law(exponent: int, nodes: Quads) -> tuple[int, bool]:
    return exponent, bool(nodes[0, 2] or nodes[:, 2].any())


class Exact:
    """The exact sum over `size` nodes, on those in `rows`."""

    def __init__(self, size: int, rows: Rows, forces: Forces):
        self._rows = rows
        self._exponent = forces.repulsion_exponent
        self._threads = threads_for(0.7 * size * len(rows))

    def __call__(self, nodes: Quads, floors: Singles, out: Quads, rough: bool = False) -> None:
        share(self._threads, push_exactly, nodes, floors, self._rows, _law(self._exponent, nodes), out)


class FarField:
    """The sum on all `size` nodes in O(N log N), within about 0.1%, or 1% if `rough`."""

    def __init__(self, size: int, forces: Forces):
        self._exponent = forces.repulsion_exponent
        # A steep push comes mostly from near nodes, and its series diverges sooner.
        self._rough_angle = _ROUGH_ANGLE if forces.repulsion_exponent <= 1 else _ANGLE
        self._share = _ERROR_SHARE if forces.repulsion_exponent == 1 else 0.0
        self._threads = threads_for(300 * size)
        self._order, self._points = np.arange(size, dtype=np.int32), new_quads(size)
        # Room for the worst case. Only the pages that a tree fills take up memory.
        self._links, self._cells = np.empty((2 * size, 3), np.int32), np.empty((2 * size * tree.CELL, 4), np.float32)
        self._groups, self._stops = np.empty((size, 3), np.int32), np.empty(size, np.int32)
        self._group_count = 0
        self._fresh_radii = np.zeros(0, np.float32)

    def __call__(self, nodes: Quads, floors: Singles, out: Quads, rough: bool = False) -> None:
        np.take(nodes, self._order, axis=0, out=self._points, mode="clip")
        if rough or not self._group_count or not self._refit():
            self._group_count = tree.divide(self._order, self._points, self._links, self._groups, self._stops)
            self._fresh_radii = self._measure() + 1e-12
        radius = math.sqrt(2 * float(self._cells[tree.SQUARES, 3]) / len(nodes)) or 1.0
        opening = self._rough_angle if rough else _ANGLE, self._share * len(nodes) / radius
        sources = self._order, self._points, self._links, self._cells, self._groups[: self._group_count]
        room = np.zeros(1, np.int64), np.empty((self._threads, len(self._fresh_radii), 3), np.int32)
        share(self._threads, push_by_tree, nodes, floors, sources, _law(self._exponent, nodes), opening, room, out)

    def _measure(self) -> Singles:
        """Bring the cells up to date, and return their radii."""
        tree.measure(self._points, self._links, self._cells)
        return np.sqrt(self._cells[tree.PRODUCTS : self._links[0, tree.NEXT] * tree.CELL : tree.CELL, 3])

    def _refit(self) -> bool:
        """Whether the old cells will do. They stay as accurate, but grow and overlap as the nodes move."""
        return bool((self._measure() / self._fresh_radii).mean() < _MOST_GROWTH)


def fastest(size: int, rows: Rows, forces: Forces) -> Exact | FarField:
    return FarField(size, forces) if len(rows) >= TREE_FROM[forces.dims] else Exact(size, rows, forces)
