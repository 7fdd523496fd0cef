"""Columns of cells, as linguists type them."""

from collections.abc import Hashable, Sequence
from typing import TypeVar
from unicodedata import normalize

import numpy as np

from clansqt.model.arrays import Rows, as_rows

T = TypeVar("T", bound=Hashable)

LINE_BREAK = "\u2028"
"""Within a workbook's cell. It parts variants, and is a space in a name."""
_MARKS = ("", "?", "??", "???", "-", "--", "---", "–", "—", "...", "…", "XXX", "xxx")
_PHRASES = ("NA", "N/A", "n/a", "n.a.", "N.A.", "n.d.", "k.A.", "k. A.", "no data", "No data", "NaN", "NULL")
_SPREADSHEET_ERRORS = ("#N/A", "#NAME?", "#REF!", "#VALUE!", "#NV", "#WERT!", "#NOM?", "#VALEUR!")
GAPS = frozenset((*_MARKS, *_PHRASES, *_SPREADSHEET_ERRORS))
"""Letter case counts, since "na" and "nan" are words somewhere."""


def coded(cells: Sequence[T]) -> tuple[tuple[T, ...], Rows]:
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
