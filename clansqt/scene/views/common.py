"""What the views share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clansqt.model.arrays import Colour, Floats, Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.scene.item_labels import shortened
from clansqt.scene.layers import Layer, Points
from clansqt.scene.looks import automatic_size
from clansqt.scene.markers import item_labels, item_markers, name_labels
from clansqt.scene.theme import Colours


def caption(notes: Sequence[Note], heading: str = "") -> str:
    return " ".join([heading, *(note.text for note in notes)]).strip()


def unit_vectors(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def leaf_layers(
    document: Document, rows: Rows, positions: Points, directions: Points | tuple[float, float], room: float
) -> list[Layer]:
    """Markers and names for items that stand side by side, along about `room` pixels."""
    markers = item_markers(document, positions, rows)
    usual = automatic_size(len(rows))
    if document.style.point_size is None:
        shrink = min(np.clip(room / len(rows), 3, 8) / usual, 1)
        markers = replace(markers, sizes=markers.sizes * np.float32(shrink))
    if document.style.labels in ("automatic", "all", "both"):
        return [markers, name_labels(document, positions, rows, directions)]
    return [markers, *item_labels(document, positions, rows)]


def shared_colours(document: Document, order: Rows, starts: Rows, stops: Rows, mixed: Colour) -> Colours:
    """For each slice of `order`, the colour of the group that all its items show, or else `mixed`."""
    owners = document.groups.owners(document.size)[order]
    changes = np.append(0, np.cumsum(owners[1:] != owners[:-1]))
    uniform = (changes[starts] == changes[stops - 1]) & (document.style.colour_by is None)
    palette = np.array([*(group.look.colour for group in document.groups.groups), mixed], dtype=np.uint8)
    return palette[np.where(uniform, owners[starts], -1)]


def listed(document: Document, rows: Rows) -> str:
    names = ", ".join(shortened(document.names[row], 32) for row in rows[:4])
    return names if len(rows) <= 4 else f"{names} and {len(rows) - 4:,} more"
