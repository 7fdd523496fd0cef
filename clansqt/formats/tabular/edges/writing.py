"""Edge lists as TSV: each pair once, by name, under a header that says what the values are."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.core.progress import in_blocks
from clansqt.formats.atomic import replacing
from clansqt.formats.numbers.floats import format_floats
from clansqt.formats.tabular.cells import text_cell
from clansqt.formats.tabular.kinds import HEADINGS
from clansqt.formats.tabular.matrices.writing import printable_names, spreadsheet_notes
from clansqt.model.arrays import Rows
from clansqt.model.document import Document
from clansqt.model.recipe import Note

Bytes = NDArray[np.uint8]
_BLOCK = 1 << 16
_COMMA, _END, _NEWLINE = b",]\n"


def write_edge_list(document: Document, path: Path) -> list[Note]:
    pairs, own_names = document.shown_pairs, [document.names[row] for row in document.rows]
    names = printable_names(own_names)
    cells = [text_cell(name, "\t").encode() + b"\t" for name in names]
    joined, bounds = np.frombuffer(b"".join(cells), np.uint8), np.cumsum([0, *map(len, cells)])
    linked = np.zeros(len(names), dtype=bool)
    merged = pairs.merged

    def lines(start: int, stop: int) -> Bytes:
        places = start + np.flatnonzero(np.isfinite(merged[start:stop]))
        first, second = pairs.ends(places)
        linked[first] = linked[second] = True
        return _lines(joined, bounds, first, second, np.frombuffer(format_floats(merged[places]), np.uint8))

    with replacing(path) as stream:
        stream.write(f"source\ttarget\t{HEADINGS[pairs.kind]}\n".encode())
        for block in in_blocks("Writing the pairs", len(merged), _BLOCK, lines):
            stream.write(block.data)
    alone = tuple(names[row] for row in np.flatnonzero(~linked))
    lost = [Note("Items without any pair, which an edge list cannot hold", alone)] if alone else []
    return [*spreadsheet_notes(own_names, names), *lost]


@kernel()
def _lines(names: Bytes, bounds: NDArray[np.int64], first: Rows, second: Rows, numbers: Bytes) -> Bytes:
    """`numbers` is a JSON array with one number a pair."""
    size = len(numbers)
    for pair in range(len(first)):
        size += bounds[first[pair] + 1] - bounds[first[pair]] + bounds[second[pair] + 1] - bounds[second[pair]]
    text = np.empty(size, dtype=np.uint8)
    at, source = 0, 1
    for pair in range(len(first)):
        for item in (first[pair], second[pair]):
            for place in range(bounds[item], bounds[item + 1]):
                text[at] = names[place]
                at += 1
        while numbers[source] != _COMMA and numbers[source] != _END:
            text[at] = numbers[source]
            at, source = at + 1, source + 1
        text[at] = _NEWLINE
        at, source = at + 1, source + 1
    return text[:at]
