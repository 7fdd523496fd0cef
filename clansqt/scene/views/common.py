"""What the views share."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from clansqt.core.wording import and_more
from clansqt.model.arrays import Colour, Floats, Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.scene.layers import Layer, Legend, Points, Scene
from clansqt.scene.markers import ALL_LABELLED_UP_TO, item_labels, item_legends, item_markers, name_labels
from clansqt.scene.projection import Box, Projection
from clansqt.scene.text import shortened
from clansqt.scene.theme import Colours

_ENDLESS = Box(-1e15, -1e15, 1e15, 1e15)
_PIXELS_A_NAME = 5000


class Zoomed(NamedTuple):
    layers: Callable[[Projection], list[Layer]]
    """Those that suit a zoom."""
    widest_at: float = 1.0
    """The scale at which they reach out furthest. Fitting starts there, so that no name ends up cut off."""


def view_scene(
    document: Document,
    rows: Rows,
    notes: Sequence[Note],
    fixed: Sequence[Layer],
    zoomed: Zoomed,
    legends: Sequence[Legend] = (),
    **fields: Any,
) -> Scene:
    """`fields` are those of `Scene`."""

    def adapted(projection: Projection) -> list[Layer]:
        return [*fixed, *zoomed.layers(projection)]

    layers = adapted(Projection(_ENDLESS, np.eye(3), np.zeros(3), np.full(2, zoomed.widest_at)))
    # On screen there is little room, and the map beside the view explains the colours.
    of_items = [replace(each, needed_on_screen=False) for each in item_legends(document, rows)]
    return Scene(layers, document.style, [*legends, *of_items], caption(notes), adapted=adapted, **fields)


def caption(notes: Sequence[Note]) -> str:
    return " ".join(note.text for note in notes)


def unit_vectors(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def scattered_points(document: Document, rows: Rows, positions: Points, most_named: int) -> Zoomed:
    """Unless the style says otherwise, items are named once at most `most_named` of them are in sight."""
    markers, usual = item_markers(document, positions, rows), item_labels(document, positions, rows)
    if document.style.adapt_sizes:
        markers = replace(markers, adapts="both" if document.style.point_size is None else "shrink")
    if document.style.labels != "automatic":
        return Zoomed(lambda _: [markers, *usual])
    names = name_labels(document, positions, rows)
    are_many = len(rows) > ALL_LABELLED_UP_TO
    crowded = usual if are_many else [replace(names, selected_at_most=most_named)]

    def zoomed(projection: Projection) -> list[Layer]:
        area = projection.area
        in_sight = np.count_nonzero(area.holds(*projection.pixels(positions)))
        room = area.width * area.height / _PIXELS_A_NAME if are_many else most_named
        return [markers, names] if in_sight <= min(most_named, room) else [markers, *crowded]

    return Zoomed(zoomed)


def shared_colours(document: Document, order: Rows, starts: Rows, stops: Rows, mixed: Colour) -> Colours:
    """For each slice of `order`, the colour of the group that all its items show, or else `mixed`."""
    owners = document.groups.owners(document.size)[order]
    changes = np.append(0, np.cumsum(owners[1:] != owners[:-1]))
    uniform = (changes[starts] == changes[stops - 1]) & (document.style.colour_by is None)
    palette = np.array([*(group.look.colour for group in document.groups.groups), mixed], dtype=np.uint8)
    return palette[np.where(uniform, owners[starts], -1)]


def listed(document: Document, rows: Rows) -> str:
    names = ", ".join(shortened(document.names[row], 32) for row in rows[:4])
    return names + and_more(len(rows) - 4)
