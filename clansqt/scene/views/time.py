"""Distance from a reference against date, one series a group."""

import numpy as np

from clansqt.analysis.dates import year_text
from clansqt.analysis.time_series import TimeSeries, time_series_of
from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note
from clansqt.scene.layers import Axis, Lines, Scene, segments
from clansqt.scene.text import shortened
from clansqt.scene.theme import soft
from clansqt.scene.views.common import scattered_points, view_scene


def time_scene(document: Document) -> Scene:
    series = time_series_of(document)
    positions, rows = np.column_stack([series.years, series.distances]), series.rows
    owners = document.groups.owners(document.size)[rows]
    # Ungrouped items are a series only if all are.
    lines = [_line(document, series, owners, owner) for owner in np.unique(owners[owners >= min(owners.max(), 0)])]
    points = scattered_points(document, rows, positions, 20)
    axes = Axis("Year", year_text), Axis(f"Distance from {shortened(document.names[series.reference], 40)}")
    return view_scene(document, rows, series.notes, lines, points, axes=axes, scaling="free", y_up=True)


def time_notes(document: Document) -> list[Note]:
    return time_series_of(document).notes


def _line(document: Document, series: TimeSeries, owners: Rows, owner: int) -> Lines:
    """Through each date's mean. The reference is left out: its distance of 0 would look like a jump."""
    members = owners == owner
    joined = members & (series.rows != series.reference)
    years, which, counts = np.unique(series.years[joined], return_inverse=True, return_counts=True)
    points = np.column_stack([years, np.bincount(which, series.distances[joined]) / counts])
    group = document.groups.groups[owner] if owner >= 0 else None
    return Lines(
        *segments(points[:-1], points[1:]),
        (*group.look.colour[:3], 190) if group else soft(0.7),
        1.5,
        lambda _: series.rows[members],
        lambda _: shortened(group.name, 60) if group else "All items",
        np.zeros(len(points[1:]), dtype=np.int32),
    )
