"""Columns of cells, as linguists type them."""

from collections.abc import Sequence
from unicodedata import normalize

import numpy as np

from clansqt.model.arrays import Rows, as_rows

_SPREADSHEET_ERRORS = ("#N/A", "#NAME?", "#REF!", "#VALUE!")
GAPS = frozenset(
    ("", "?", "??", "???", "-", "--", "–", "—", "...", "…", "NA", "N/A", "n/a", "XXX", *_SPREADSHEET_ERRORS)
)


def coded(cells: Sequence[str]) -> tuple[tuple[str, ...], Rows]:
    """The distinct cells in the order of their first appearance, and each cell's place among them."""
    places = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    return tuple(places), np.fromiter(map(places.__getitem__, cells), np.int32, len(cells))


def coded_loosely(cells: Sequence[str]) -> tuple[tuple[str, ...], Rows]:
    """Like `coded`, ignoring stray spaces and letter case. Lone letters are codes, so their case counts."""
    distinct, codes = coded(cells)
    tidy = [normalize("NFC", " ".join(cell.split())) for cell in distinct]
    _, merged = coded([cell.casefold() if len(cell) > 1 else cell for cell in tidy])
    _, firsts = np.unique(merged, return_index=True)
    return tuple(tidy[first] for first in firsts), as_rows(merged[codes])
