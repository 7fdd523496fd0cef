"""What the views share."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clansqt.model.arrays import Colour, Floats, Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.model.style import Style
from clansqt.scene.item_labels import shortened
from clansqt.scene.layers import Layer, Lines, Points, segments
from clansqt.scene.looks import automatic_size
from clansqt.scene.markers import ALL_LABELLED_UP_TO, item_labels, item_markers, name_labels
from clansqt.scene.theme import Colours, soft

RING_ROOM = 1400
"""Pixels around a circle of names, in a view or figure of the usual size."""
_SMALLEST_NAME = 8


def caption(notes: Sequence[Note], heading: str = "") -> str:
    return " ".join([heading, *(note.text for note in notes)]).strip()


def unit_vectors(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def point_layers(document: Document, rows: Rows, positions: Points, most_named: int) -> list[Layer]:
    """Markers and labels. Unless the style says otherwise, more than `most_named` items go without names."""
    markers = item_markers(document, positions, rows)
    if document.style.labels == "automatic" and most_named < len(rows) <= ALL_LABELLED_UP_TO:
        return [markers, name_labels(document, positions, rows, selected_at_most=most_named)]
    return [markers, *item_labels(document, positions, rows)]


def leaf_layers(
    document: Document,
    rows: Rows,
    positions: Points,
    directions: Points | tuple[float, float],
    room: float,
    names_at: Points | None = None,
    *,
    shrinks_names: bool = True,
) -> list[Layer]:
    """Markers and names for items that stand side by side, along about `room` pixels."""
    style, each = document.style, room / len(rows)
    markers = item_markers(document, positions, rows)
    if style.point_size is None:
        shrink = min(np.clip(0.8 * each, 3, 8) / automatic_size(len(rows)), 1)
        markers = replace(markers, sizes=markers.sizes * np.float32(shrink))
    if style.labels not in ("automatic", "all", "both"):
        return [markers, *item_labels(document, positions, rows)]
    names = name_labels(document, positions if names_at is None else names_at, rows, directions)
    if shrinks_names and _SMALLEST_NAME <= each < style.font_size == Style.font_size:
        names = replace(names, sizes=float(int(each)))
    if names_at is None:
        return [markers, names]
    return [Lines(*segments(positions, names_at), soft(0.3), 0.5), markers, names]


def fanned_leaves(document: Document, rows: Rows, positions: Points, directions: Points) -> list[Layer]:
    """For leaves in circular order. Close kin crowd together, so their names are spread out evenly."""
    if len(rows) > RING_ROOM / _SMALLEST_NAME:
        return leaf_layers(document, rows, positions, directions, RING_ROOM)
    # The point nearest to all the leaves' lines.
    centre = 2 * np.mean(positions - (positions * directions).sum(axis=1, keepdims=True) * directions, axis=0)
    offsets = positions - centre
    radii = np.hypot(*offsets.T)
    in_the_way = directions @ offsets.T >= radii * np.cos(min(2 * np.pi / len(rows), 0.15))
    reach = np.maximum(np.where(in_the_way, radii, 0).max(axis=1), radii)
    reach = np.maximum(reach, radii.max() * min(len(rows) / 110, 1)) + 0.025 * radii.max()
    return leaf_layers(document, rows, positions, directions, RING_ROOM, centre + reach[:, None] * directions)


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
