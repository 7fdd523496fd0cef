"""The neighbour-joining tree as a scene."""

import numpy as np

from clansqt.analysis.trees import tree_notes, tree_of
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.trees import Tree
from clansqt.scene.layers import Labels, Scene, coloured_lines
from clansqt.scene.theme import ink
from clansqt.scene.views.common import Zoomed, listed, shared_colours, view_scene
from clansqt.scene.views.leaves import Leaves, fanned, in_column, on_ring
from clansqt.scene.views.tree_shapes import TreeDrawing, drawn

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
    leaves, support = _leaves(document, tree, drawing), _support_labels(document, tree, drawing)
    notes = tree_notes(document)
    if (tree.support < _LEAST_SUPPORT_SHOWN).any():
        notes.append(Note(f"Support under {_LEAST_SUPPORT_SHOWN:.0%} is not written."))
    is_flat = shape == "rectangular"
    return view_scene(
        document,
        tree.leaves,
        notes,
        branches,
        leaves._replace(layers=lambda projection: [*leaves.layers(projection), support]),
        scale_bar=True,
        scaling="rows" if is_flat else "equal",
        turning="none" if is_flat else "flat",
    )


def _leaves(document: Document, tree: Tree, drawing: TreeDrawing) -> Zoomed:
    leaves, shape = Leaves(document, tree.leaves, drawing.nodes[tree.is_leaf]), document.views.tree.shape
    if shape == "rectangular":
        return in_column(leaves)
    return (on_ring if shape == "radial" else fanned)(leaves, drawing.directions[tree.is_leaf])


def _support_labels(document: Document, tree: Tree, drawing: TreeDrawing) -> Labels:
    """The largest clades get their places first."""
    nodes = np.flatnonzero(tree.support >= _LEAST_SUPPORT_SHOWN)
    nodes = nodes[np.argsort(tree.starts[nodes] - tree.stops[nodes], kind="stable")]
    texts = [f"{100 * share:.0f}" for share in tree.support[nodes]]
    return Labels(
        drawing.nodes[nodes], texts, ink(0.75), drawing.directions[nodes], 2.0, 0.7 * document.style.font_size
    )
