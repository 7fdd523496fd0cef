"""The split network as a scene."""

import numpy as np

from clansqt.analysis.networks import network_notes, network_of
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.scene.layers import Scene, coloured_lines
from clansqt.scene.theme import ink
from clansqt.scene.views.common import listed, shared_colours, view_scene
from clansqt.scene.views.leaves import Leaves, fanned
from clansqt.scene.views.network_shape import drawn


def network_scene(document: Document) -> Scene:
    splits, wants_outline = network_of(document), document.views.network.outline
    drawing = drawn(splits, wants_outline)

    def describe(line: int) -> str:
        split = drawing.splits[line]
        return f"{listed(document, splits.smaller_side(split))}\nSplit weight {splits.weights[split]:.4g}"

    colours = shared_colours(document, np.tile(splits.cycle, 2), *splits.smaller_sides, ink(0.7))
    lines = coloured_lines(
        drawing.positions,
        drawing.ends,
        colours[drawing.splits],
        float(np.interp(np.log10(len(drawing.ends)), [2, 4.5], [1.3, 0.5])),
        lambda line: splits.smaller_side(drawing.splits[line]),
        describe,
        drawing.splits,
    )
    notes = network_notes(document)
    if drawing.is_outline and not wants_outline:
        notes.append(Note("There are too many boxes to draw, so this is the outline."))
    leaves = fanned(Leaves(document, splits.cycle, drawing.leaves), drawing.directions)
    return view_scene(document, splits.cycle, notes, lines, leaves, scale_bar=True, turning="flat")
