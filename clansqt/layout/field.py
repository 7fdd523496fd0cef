"""CLANS's force law on one graph."""

import numpy as np
from numpy.typing import NDArray

from clansqt.layout import moves, repulsion
from clansqt.layout.arrangement import arranged
from clansqt.layout.arrays import Quads, Singles, new_quads
from clansqt.layout.springs import DenseSprings, SparseSprings, is_dense
from clansqt.model.arrays import mask_of, places_of, rows_of
from clansqt.model.edges import Edges
from clansqt.model.forces import Forces

_LEAST_FLOOR = 1e-16
_SAMPLE = 2000
_SAMPLED_FROM = 10_000


class Field:
    """The forces on nodes that are kept in `order`: row r of every array is the node `order[r]`."""

    def __init__(self, edges: Edges, forces: Forces, movable: NDArray[np.bool_]):
        size = edges.size
        self.forces = forces
        attracting, repelling = _by_sign(edges)
        self.order, self.clumps = arranged(attracting, movable)
        self.movable: Singles = movable[self.order].astype(np.float32)
        self._moving = rows_of(movable[self.order])
        places, power = places_of(self.order, size), forces.attraction_exponent - 1
        dense = is_dense(attracting) and not power
        self.springs = DenseSprings(attracting) if dense else SparseSprings(attracting, places, power)
        self.struts = None
        """The edges with negative attractions."""
        self.strut_factor = 1 / max(forces.attraction, 1e-30)
        if repelling and forces.attraction:
            self.struts = SparseSprings(repelling, places, -forces.attraction_exponent - 1)
        self._factors = tuple(map(float, (forces.repulsion, -forces.attraction, self.strut_factor, -forces.gravity)))
        self._repel = repulsion.fastest(size, self._moving, forces)
        self.push, self._pull, self._strut_push, self.net = (new_quads(size) for _ in range(4))
        # Below this squared distance the push would overflow.
        least = max(_LEAST_FLOOR, 1e-25 ** (2 / (forces.repulsion_exponent + 1)))
        self.least_floors = np.full((size, 1), least, dtype=np.float32)

    def update(self, nodes: Quads, floors: Singles, rough: bool = False) -> float:
        """Compute `net`, and return the imbalance. A node's squared distances count as at least its floor."""
        if self.forces.repulsion:
            self._repel(nodes, floors, self.push, rough)
        self.springs.reweigh(nodes)
        self.springs.stretch(nodes, self._pull)
        if self.struts:
            self.struts.reweigh(nodes)
            self.struts.stretch(nodes, self._strut_push)
        return self._imbalance(nodes, self.push, self.movable, self.net)

    def update_net(self, nodes: Quads) -> None:
        """Compute `net` alone, by the exact law. On a small dense map one pass over the pairs does it."""
        forces, springs = self.forces, self.springs
        exact = isinstance(self._repel, repulsion.Exact) and len(self._moving) == len(nodes)
        if not (exact and isinstance(springs, DenseSprings) and forces.repulsion_exponent == 1 and not self.struts):
            self.update(nodes, self.least_floors)
            return
        springs.pull_and_push(nodes, (float(forces.attraction), float(forces.repulsion), _LEAST_FLOOR), self.net)
        self.net -= np.float32(forces.gravity) * nodes

    def true_imbalance(self, nodes: Quads) -> float:
        """With exact forces, at the nodes of the last `update`.

        A large map is sampled. A sample can miss the few nodes that are far out of balance, so the
        far field then checks them all.
        """
        size, rows = len(nodes), self._moving
        push, net, overall = new_quads(size), new_quads(size), 0.0
        if len(rows) > _SAMPLED_FROM:
            self._repel(nodes, self.least_floors, push)
            overall = self._imbalance(nodes, push, self.movable, net)
            rows = np.random.default_rng(0).choice(rows, _SAMPLE, replace=False)
        repulsion.Exact(size, rows, self.forces)(nodes, self.least_floors, push)
        return max(overall, self._imbalance(nodes, push, mask_of(rows, size).astype(np.float32), net))

    def _imbalance(self, nodes: Quads, push: Quads, counted: Singles, net: Quads) -> float:
        parts = push, self._pull, self._strut_push, nodes
        net_square, push_square = moves.add_up(parts, self._factors, counted, net)
        return (net_square / push_square) ** 0.5 if push_square else np.inf if net_square else 0.0


def _by_sign(edges: Edges) -> tuple[Edges, Edges | None]:
    """The edges that attract, and those that repel with 1 / |attraction| as their values."""
    if edges.attraction.min(initial=0) >= 0:
        return edges, None
    negative = edges.attraction < 0
    size, first, second, values = edges.size, edges.first, edges.second, edges.attraction
    return (
        Edges(size, first[~negative], second[~negative], values[~negative]),
        Edges(size, first[negative], second[negative], np.reciprocal(np.maximum(-values[negative], 1e-30))),
    )
