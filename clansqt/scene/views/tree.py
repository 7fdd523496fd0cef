"""The neighbour-joining tree as a scene."""

import numpy as np

from clansqt.analysis.trees import tree_notes, tree_of
from clansqt.model.document import Document
from clansqt.model.trees import Tree
from clansqt.scene.layers import Labels, Layer, Scene, coloured_lines
from clansqt.scene.markers import item_legends
from clansqt.scene.theme import ink
from clansqt.scene.views.common import RING_ROOM, caption, fanned_leaves, leaf_layers, listed, shared_colours
from clansqt.scene.views.tree_shapes import TreeDrawing, drawn

__all__ = ["tree_notes", "tree_scene"]

_LEAST_SUPPORT_SHOWN = 0.5


def tree_scene(document: Document) -> Scene:
    tree, shape = tree_of(document), document.views.tree.shape
    drawing = drawn(tree, shape)

    def describe(line: int) -> str:
        node = drawing.branches[line]
        support = "" if np.isnan(tree.support[node]) else f", support {tree.support[node]:.0%}"
        return f"{listed(document, tree.clade(node))}\nBranch length {tree.lengths[node]:.4g}{support}"

    colours = shared_colours(document, tree.leaves, tree.starts, tree.stops, ink(0.85))
    branches = coloured_lines(
        drawing.positions,
        drawing.ends,
        colours[drawing.branches],
        float(np.interp(len(tree.leaves), [60, 1000], [1.5, 0.8])),
        lambda line: tree.clade(drawing.branches[line]),
        describe,
        drawing.branches,
    )
    is_flat = shape == "rectangular"
    return Scene(
        [*branches, *_leaves(document, tree, drawing), _support_labels(document, tree, drawing)],
        document.style,
        item_legends(document, tree.leaves),
        caption(tree_notes(document)),
        scale_bar=True,
        scaling="rows" if is_flat else "equal",
        turning="none" if is_flat else "flat",
    )


def _leaves(document: Document, tree: Tree, drawing: TreeDrawing) -> list[Layer]:
    tips, directions = drawing.nodes[tree.is_leaf], drawing.directions
    match document.views.tree.shape:
        case "rectangular":
            return leaf_layers(document, tree.leaves, tips, directions, 700, shrinks_names=False)
        case "radial":
            rim = 1.02 * np.hypot(*tips.T).max() * directions
            return leaf_layers(document, tree.leaves, tips, directions, RING_ROOM, rim)
    return fanned_leaves(document, tree.leaves, tips, directions)


def _support_labels(document: Document, tree: Tree, drawing: TreeDrawing) -> Labels:
    nodes = np.flatnonzero(tree.support >= _LEAST_SUPPORT_SHOWN)
    nodes = nodes[np.argsort(tree.starts[nodes] - tree.stops[nodes], kind="stable")]
    texts = [f"{100 * share:.0f}" for share in tree.support[nodes]]
    return Labels(drawing.nodes[nodes], texts, ink(0.7), gaps=1.0, sizes=0.78 * document.style.font_size)
