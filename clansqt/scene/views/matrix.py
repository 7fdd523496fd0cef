"""The values as a heat map."""

import numpy as np

from clansqt.analysis.trees import tree_of
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.core.progress import report
from clansqt.model.arrays import Rows, as_rows, places_of
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, Pairs
from clansqt.model.recipe import Note
from clansqt.scene.item_labels import shortened
from clansqt.scene.layers import ColourBar, Image, Key, Legend, Scene
from clansqt.scene.markers import item_legends
from clansqt.scene.theme import Colours
from clansqt.scene.views.common import caption, leaf_layers

MOST_CELLS = 2048
_PAIRS_A_BLOCK = 1 << 22
_NO_VALUE = (128, 134, 146, 60)
# ColorBrewer's YlGnBu, by Cynthia Brewer: the closer, the darker.
_RAMP = [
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
    middles, edge = np.arange(size) + 0.5, np.full(size, -0.012 * size)
    return Scene(
        [
            Image(pixels, 0, 0, size, size, lambda x, y: np.unique(rows[cell(x, y)]), describe),
            *leaf_layers(document, rows, np.column_stack([edge, middles]), (-1.0, 0.0), 600),
            *leaf_layers(document, rows, np.column_stack([middles, edge]), (0.0, -1.0), 600),
        ],
        document.style,
        [legend, *item_legends(document, rows)],
        caption(notes),
    )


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
    signed = pairs.kind is Kind.ATTRACTION
    strengths = pairs.merged if signed else pairs.closeness
    low, high = (np.nanmin(strengths), np.nanmax(strengths)) if signed else pairs.closeness_range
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
    ends = [f"{each if signed else pairs.kind.value_at(each):.3g}" for each in (low, high)]
    keys = [Key("No value", _NO_VALUE, 1)] if pairs.count < len(places) * (len(places) - 1) // 2 else []
    ascending = -1 if pairs.kind in (Kind.DISTANCE, Kind.EVALUE) else 1
    bar = ColourBar(_RAMP[::ascending], *ends[::ascending])
    return palette.round().astype(np.uint8)[shades], Legend(pairs.kind.label, keys, bar)
