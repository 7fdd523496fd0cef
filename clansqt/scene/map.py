"""The cluster map as a scene."""

from dataclasses import replace

import numpy as np

from clansqt.core.memo import remember_last
from clansqt.model.arrays import Rows, as_rows, rows_of
from clansqt.model.document import Document
from clansqt.model.edges import Edges
from clansqt.scene.edges import FRUSTRATION_LEGEND, edge_layers
from clansqt.scene.layers import Labels, Layer, Lines, Points, Scene
from clansqt.scene.markers import item_labels, item_legends, item_markers
from clansqt.scene.theme import ink


def map_scene(document: Document) -> Scene:
    style = document.style
    shown = document.shown_positions
    if shown is None:
        return Scene(style=style, message="This map has not been laid out yet.")
    if not len(shown):
        return Scene(style=style, message="There are no items to show.")
    positions = shown.astype(np.float32)
    layers: list[Layer] = [*edge_layers(document.edges, positions, style)] if style.edges else []
    frustration = [FRUSTRATION_LEGEND] if layers and style.edge_colouring == "frustration" else []
    if style.origin:
        layers += _origin(positions, document.forces.dims)
    rows = document.rows
    if style.hide_singletons:
        linked = _linked(document.edges)
        rows, positions = rows[linked], positions[linked]
    markers = item_markers(document, positions, rows)
    # Sizes that stand for numbers must stay those of their legend.
    if style.adapt_sizes and not style.size_by:
        markers = replace(markers, adapts="both" if style.point_size is None else "shrink")
    return Scene(
        [*layers, markers, *item_labels(document, positions, rows)],
        style,
        [*item_legends(document, rows), *frustration],
        caption=_run_information(document) if style.run_information else "",
        message="" if len(rows) else "No item has an edge at this cutoff, and singletons are hidden.",
        turning="space" if document.forces.dims == 3 else "flat",
    )


@remember_last
def _linked(edges: Edges) -> Rows:
    return rows_of(edges.degrees() > 0)


def _origin(positions: Points, dims: int) -> list[Layer]:
    tips = np.eye(3, dtype=np.float32)[:dims] * (np.abs(positions).max() / 3 or 1)
    ends = as_rows([(dims, axis) for axis in range(dims)])
    return [
        Lines(np.vstack([tips, np.zeros(3, dtype=np.float32)]), ends, ink(0.7), 1.2),
        Labels(tips, "xyz"[:dims], ink(0.7), gaps=2.0, italic=True),
    ]


def _run_information(document: Document) -> str:
    rule = document.rule
    facts = [f"{len(document.rows):,} items", f"{len(document.edges):,} edges"]
    if rule.strongest:
        facts.append(f"{rule.strongest} strongest links each")
    elif rule.cutoff is not None:
        facts.append(f"{document.pairs.kind.label} cutoff {rule.cutoff:.3g}")
    return " · ".join([*facts, f"{document.forces.dims}D", f"{document.rounds_done:,} rounds"])
