"""Where a tree's nodes and lines lie."""

from dataclasses import dataclass

import numpy as np

from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.trees import Tree
from clansqt.scene.layers import Points, segments
from clansqt.scene.views.common import unit_vectors

_ARC_STEP = np.radians(2)


@dataclass(frozen=True, eq=False)
class TreeDrawing:
    nodes: Floats
    """The position of each node."""
    positions: Points
    ends: Rows
    branches: Rows
    """For each line, the node whose branch it is part of."""
    directions: Floats
    """In which each node points."""


@remember_last
def drawn(tree: Tree, shape: str) -> TreeDrawing:
    return {"rectangular": _rectangular, "radial": _radial, "unrooted": _unrooted}[shape](tree)


def _rectangular(tree: Tree) -> TreeDrawing:
    nodes = np.column_stack([_from_root(tree, tree.lengths), _heights(tree)])
    children = np.arange(1, len(nodes), dtype=np.int32)
    forks = nodes[tree.parents[1:]]
    corners = np.column_stack([forks[:, 0], nodes[1:, 1]])
    lines = segments(np.vstack([corners, forks]), np.vstack([nodes[1:], corners]))
    return TreeDrawing(nodes, *lines, np.tile(children, 2), np.tile([1.0, 0.0], (len(nodes), 1)))


def _radial(tree: Tree) -> TreeDrawing:
    radii, angles = _from_root(tree, tree.lengths), _angles(tree, _heights(tree))
    outward = unit_vectors(angles)
    nodes = radii[:, None] * outward
    children, parents = np.arange(1, len(nodes)), tree.parents[1:]
    turns = angles[1:] - angles[parents]
    pieces = np.ceil(np.abs(turns) / _ARC_STEP).astype(int)
    arcs = np.repeat(np.arange(len(turns)), pieces)
    steps = np.arange(len(arcs)) - np.repeat(pieces.cumsum() - pieces, pieces)
    arc_starts, arc_stops = (
        radii[parents[arcs], None] * unit_vectors(angles[parents[arcs]] + turns[arcs] * each / pieces[arcs])
        for each in (steps, steps + 1)
    )
    corners = radii[parents, None] * outward[1:]
    lines = segments(np.vstack([corners, arc_starts]), np.vstack([nodes[1:], arc_stops]))
    return TreeDrawing(nodes, *lines, as_rows(np.append(children, children[arcs])), outward)


def _unrooted(tree: Tree) -> TreeDrawing:
    """The equal-angle layout: each clade has a wedge as wide as its share of the leaves."""
    outward = unit_vectors(_angles(tree, (tree.starts + tree.stops - 1) / 2))
    nodes = np.column_stack([_from_root(tree, tree.lengths * axis) for axis in outward.T])
    children = np.arange(1, len(nodes), dtype=np.int32)
    ends = np.column_stack([tree.parents[1:], children])
    return TreeDrawing(nodes, nodes, ends, children, outward)


def _angles(tree: Tree, heights: Floats) -> Floats:
    return 2 * np.pi * (heights + 0.5) / len(tree.leaves) - np.pi / 2


def _from_root(tree: Tree, steps: Floats) -> Floats:
    sums = steps.tolist()
    for node, parent in enumerate(tree.parents[1:].tolist(), 1):
        sums[node] += sums[parent]
    return np.array(sums)


def _heights(tree: Tree) -> Floats:
    """A leaf's is its number, and a fork lies midway between its two children."""
    heights, parents = np.where(tree.is_leaf, tree.starts, 0.0).tolist(), tree.parents.tolist()
    for node in range(len(heights) - 1, 0, -1):
        heights[parents[node]] += heights[node] / 2
    return np.array(heights)
