"""Rooted trees and circular split systems. In both, every cluster is a slice of one order of the items."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import Floats, Rows


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are in preorder, so the root is node 0 and a parent comes before its children."""

    leaves: Rows
    """The document's rows, from the first leaf to the last."""
    parents: Rows
    """-1 for the root."""
    lengths: Floats
    """Of the branch above each node."""
    starts: Rows
    stops: Rows
    """A node's clade is `leaves[start:stop]`."""
    support: Floats
    """The share of bootstrap replicates that have the branch above each node, or NaN."""

    @cached_property
    def is_leaf(self) -> NDArray[np.bool_]:
        return self.stops - self.starts == 1

    def clade(self, node: int) -> Rows:
        return self.leaves[self.starts[node] : self.stops[node]]


@dataclass(frozen=True, eq=False)
class Splits:
    """Each split parts `cycle[start:stop]` from the other items."""

    cycle: Rows
    """The document's rows, around the circle."""
    starts: Rows
    stops: Rows
    weights: Floats
    fit: float
    """1 − Σ (distance − path length)² / Σ distance²."""

    @cached_property
    def smaller_sides(self) -> tuple[Rows, Rows]:
        """Starts and stops that may run on past the end of the cycle."""
        inner = 2 * (self.stops - self.starts) <= len(self.cycle)
        return np.where(inner, self.starts, self.stops), np.where(inner, self.stops, self.starts + len(self.cycle))

    def smaller_side(self, split: int) -> Rows:
        starts, stops = self.smaller_sides
        return self.cycle.take(range(starts[split], stops[split]), mode="wrap")
