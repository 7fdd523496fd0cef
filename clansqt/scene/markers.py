"""Items as every view draws them: markers, labels and legends from the groups and the style.

`positions` has one line for each of `rows`, which are the document's items in scope unless given.
"""

from dataclasses import replace

from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.scene.item_labels import group_labels, name_labels
from clansqt.scene.layers import Labels, Legend, Markers, Points
from clansqt.scene.looks import Looks, looks_of
from clansqt.scene.theme import Colours

__all__ = ["item_colours", "item_labels", "item_legends", "item_markers", "name_labels"]

ALL_LABELLED_UP_TO = 150
_SELECTED_LABELLED_UP_TO = 8


def item_markers(document: Document, positions: Points, rows: Rows | None = None) -> Markers:
    """An item in several groups has a marker for each that can be seen."""
    looks = looks_of(document, rows)
    return Markers(
        positions.take(looks.places, axis=0),
        looks.colours,
        looks.sizes,
        looks.shapes,
        looks.rows,
        looks.outlines,
        looks.outline_width,
    )


def item_colours(document: Document, rows: Rows | None = None) -> Colours:
    """The colour of each item's top marker."""
    looks = looks_of(document, rows)
    return looks.colours[looks.tops]


def item_labels(document: Document, positions: Points, rows: Rows | None = None) -> list[Labels]:
    """The labels that the style asks for, each placed wherever there is room near its point."""
    looks = looks_of(document, rows)
    wanted = _wanted_labels(document, looks)
    layers = [group_labels(document, positions, looks)] if wanted in ("groups", "both") else []
    if wanted in ("all", "both"):
        layers.append(name_labels(document, positions, rows))
    elif document.style.labels in ("selection", "automatic"):
        most = document.size if wanted == "selection" else _SELECTED_LABELLED_UP_TO
        layers.append(name_labels(document, positions, rows, selected_at_most=most))
    return layers


def item_legends(document: Document, rows: Rows | None = None) -> list[Legend]:
    looks = looks_of(document, rows)
    if not looks.group_legend.keys:
        return list(looks.scales)
    labelled = _wanted_labels(document, looks) in ("groups", "both")
    return [replace(looks.group_legend, needed_on_screen=not labelled), *looks.scales]


def _wanted_labels(document: Document, looks: Looks) -> str:
    if document.style.labels != "automatic":
        return document.style.labels
    return "all" if len(looks.tops) <= ALL_LABELLED_UP_TO else "groups"
