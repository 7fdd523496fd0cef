"""The values as a heat map."""

from typing import Any

import numpy as np

from clansqt.analysis.trees import tree_of
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.core.progress import report
from clansqt.model.arrays import Floats, Rows, as_rows, places_of
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, Pairs
from clansqt.model.recipe import Note
from clansqt.scene.layers import ColourBar, Image, Key, Layer, Legend, Polygons, Scene
from clansqt.scene.projection import Projection
from clansqt.scene.text import shortened
from clansqt.scene.theme import Colours, paper
from clansqt.scene.views.common import Zoomed, view_scene
from clansqt.scene.views.leaves import Leaves

MOST_CELLS = 2048
_HEADING_PIXELS = 110
_PAIRS_A_BLOCK = 1 << 22
_SHOWN_WHOLE = 5000
_OUTLYING = 0.005
"""The share of a large matrix that may lie beyond each end of the colours, so that the rest is not all pale."""
_NO_VALUE = (128, 134, 146, 60)
# ColorBrewer's YlGnBu, by Cynthia Brewer: the closer, the darker.
_RAMP: list[Any] = [
    (*bytes.fromhex(shade), 255)
    for shade in ("ffffd9", "edf8b1", "c7e9b4", "7fcdbb", "41b6c4", "1d91c0", "225ea8", "253494", "081d58")
]


def matrix_scene(document: Document) -> Scene:
    rows, notes = _ordered(document)
    pairs, size = document.shown_pairs, len(rows)
    places = places_of(document.rows, document.size)[rows]

    def cell(x: float, y: float) -> Rows:
        return as_rows(np.clip([y, x], 0, size - 1))

    def describe(x: float, y: float) -> str:
        i, j = cell(x, y)
        names = " – ".join(shortened(document.names[rows[each]], 40) for each in dict.fromkeys((i, j)))
        if i == j:
            return names
        value = pairs.value(int(places[i]), int(places[j]))
        return f"{names}\n" + ("No value" if np.isnan(value) else f"{pairs.kind.label} {value:.4g}")

    pixels, legend = _painted(pairs, places.tobytes())
    image = Image(pixels, 0, 0, size, size, lambda x, y: np.unique(rows[cell(x, y)]), describe)
    return view_scene(document, rows, notes, [image], _headings(document, rows), [legend])


def _headings(document: Document, rows: Rows) -> Zoomed:
    """The items to the left and on top. They stay in sight when the matrix is zoomed."""
    middles = np.arange(len(rows)) + 0.5
    leaves = Leaves(document, rows, np.column_stack([np.zeros_like(middles), middles]))

    def zoomed(projection: Projection) -> list[Layer]:
        pitch, area = float(projection.scale[0]), projection.area
        corner, far = (projection.point_at(pixel)[:2] for pixel in (area[:2], area[2:]))
        edge, covers = np.zeros(2), []
        if pitch * len(rows) > min(area.width, area.height):
            edge = np.clip(corner + _HEADING_PIXELS / pitch, 0, len(rows))
            covers = [_cover(corner, edge[0], far[1]), _cover(corner, far[0], edge[1])]
        x, y = edge - 6 / pitch
        # Items behind the other heading move out of sight.
        across, down = (np.where(middles > edge[axis], middles, corner[axis] - len(rows)) for axis in (0, 1))
        left, top = np.column_stack([np.full_like(down, x), down]), np.column_stack([across, np.full_like(down, y)])
        return [
            *covers,
            leaves.markers(pitch, left),
            leaves.markers(pitch, top),
            *leaves.labels(pitch, left, (-1.0, 0.0)),
            *leaves.labels(pitch, top, (0.0, -1.0)),
        ]

    return Zoomed(zoomed, leaves.full_pitch)


def _cover(corner: Floats, right: float, bottom: float) -> Polygons:
    left, top = corner
    return Polygons([np.array([[left, top], [right, top], [right, bottom], [left, bottom]])], paper())


def matrix_notes(document: Document) -> list[Note]:
    return _ordered(document)[1]


def _ordered(document: Document) -> tuple[Rows, list[Note]]:
    rows, order = document.rows, document.views.matrix.order
    if not document.shown_pairs.count:
        raise UserError("No pair has a value, so the matrix is empty.")
    notes = [Note("Each cell is the mean of several pairs.")] if len(rows) > MOST_CELLS else []
    if order == "tree":
        try:
            leaves = tree_of(document).leaves
            return np.append(leaves, np.setdiff1d(rows, leaves)), [Note("Ordered by the tree."), *notes]
        except UserError as error:
            notes.append(Note(f"There is no tree to order by. {error}"))
    if order == "file" or not document.groups.groups:
        return rows, [Note("In the order of the file."), *notes]
    owners = document.groups.owners(document.size, with_hidden=True)[rows]
    return rows[np.lexsort((owners, owners < 0))], [Note("Ordered by group."), *notes]


@remember_last
def _painted(pairs: Pairs, place_bytes: bytes) -> tuple[Colours, Legend]:
    places = np.frombuffer(place_bytes, dtype=np.int32)
    side = min(len(places), MOST_CELLS)
    cells = np.argsort(places) * side // len(places)
    strengths = pairs.merged if pairs.kind is Kind.ATTRACTION else pairs.closeness
    low, high, bar = _colour_range(pairs.kind, strengths)
    sums, counts = np.zeros(side * side), np.zeros(side * side)
    for start in range(0, len(strengths), _PAIRS_A_BLOCK):
        report("Colouring the matrix", start, len(strengths))
        at = start + np.flatnonzero(~np.isnan(strengths[start : start + _PAIRS_A_BLOCK]))
        first, second = pairs.ends(at)
        flat = cells[first] * side + cells[second]
        shares = np.clip((strengths[at] - low) / (high - low), 0, 1) if high > low else np.ones(len(at))
        sums += np.bincount(flat, shares, side * side)
        counts += np.bincount(flat, minlength=side * side)
    sums, counts = (each.reshape(side, side) + each.reshape(side, side).T for each in (sums, counts))

    stops = np.linspace(0, 254, len(_RAMP))
    palette = np.column_stack([np.interp(np.arange(256), stops, channel) for channel in np.transpose(_RAMP)])
    palette[255] = _NO_VALUE
    shades = np.where(counts > 0, np.rint(254 * sums / np.maximum(counts, 1)), 255).astype(np.uint8)
    if side == len(places):
        np.fill_diagonal(shades, 254)
    keys = [Key("No value", _NO_VALUE, 1)] if pairs.count < len(places) * (len(places) - 1) // 2 else []
    return palette.round().astype(np.uint8)[shades], Legend(pairs.kind.label, keys, bar)


def _colour_range(kind: Kind, strengths: Floats) -> tuple[float, float, ColourBar]:
    """The strengths of the palest and the darkest cells."""
    finite = strengths[np.isfinite(strengths)]
    whole = shown = (finite.min(), finite.max()) if len(finite) else (np.inf, np.inf)
    if len(finite) > _SHOWN_WHOLE:
        usual = np.quantile(finite[:: len(finite) // (20 * _SHOWN_WHOLE) + 1], [_OUTLYING, 1 - _OUTLYING])
        shown = tuple(usual) if np.ptp(usual) else whole
    ascending = -1 if kind in (Kind.DISTANCE, Kind.EVALUE) else 1
    least, most = [f"{each if kind is Kind.ATTRACTION else kind.value_at(each):.3g}" for each in shown][::ascending]
    ends = (least, most) if shown == whole else (f"≤ {least}", f"≥ {most}")
    return shown[0], shown[1], ColourBar(_RAMP[::ascending], *ends)
