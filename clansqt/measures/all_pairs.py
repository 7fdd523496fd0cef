"""From a matrix that is computed on demand to stored pairs, or to a stream of rows."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from clansqt.core.progress import in_blocks
from clansqt.measures.measure import Comparison, LazyMatrix
from clansqt.model.arrays import Floats, as_rows
from clansqt.model.pairs import PairList, PairMatrix, Pairs, row_starts
from clansqt.model.recipe import Note

MOST_PAIRS = 25_000_000
"""A matrix is kept whole up to this many pairs."""
THINNED_PAIRS = 10_000_000

T = TypeVar("T")
_libraries = cache(ThreadpoolController)


def pairs_of(comparison: Comparison) -> tuple[Pairs, tuple[Note, ...]]:
    """The comparison's values, and its notes with what became of them."""
    matrix, notes = comparison.values, comparison.notes
    if not isinstance(matrix, LazyMatrix):
        return matrix, notes
    total = matrix.size * (matrix.size - 1) // 2
    if total <= MOST_PAIRS:
        pairs = whole(matrix)
        if missing := total - pairs.count:
            notes += (Note(f"{missing:,} of {total:,} pairs have too little in common to get a value."),)
        return pairs, notes
    partners = max(1, THINNED_PAIRS // matrix.size)
    closest = thinned(matrix, partners)
    text = (
        f"{total:,} pairs are more than the {MOST_PAIRS:,} that a map holds, so each item keeps its "
        f"{partners:,} closest partners: {closest.count:,} pairs. "
        "“clansqt compare” writes them all to .csv or .phy."
    )
    return closest, (*notes, Note(text))


def full_rows(matrix: LazyMatrix) -> Iterator[Floats]:
    """The square matrix in blocks of rows, from the top. The diagonal compares each item with itself."""
    return _in_row_blocks(matrix, lambda start, stop: matrix.block(start, stop, 0))


def whole(matrix: LazyMatrix) -> PairMatrix:
    starts = row_starts(matrix.size)
    values = np.empty(starts[-1])

    def fill(start: int, stop: int) -> None:
        for row, cells in enumerate(matrix.block(start, stop, start), start):
            values[starts[row] : starts[row + 1]] = cells[row - start + 1 :]

    for _ in _in_row_blocks(matrix, fill):
        pass
    return PairMatrix(matrix.size, matrix.kind, values)


def thinned(matrix: LazyMatrix, partners: int) -> PairList:
    """The pairs in which one item is among the other's closest `partners`."""

    def closest(start: int, stop: int) -> tuple[NDArray[np.int64], Floats]:
        cells = matrix.block(start, stop, 0)
        rows = np.arange(start, stop)[:, None]
        np.put_along_axis(cells, rows, np.nan, axis=1)
        columns = np.argpartition(-matrix.kind.closeness(cells), partners - 1, axis=1)[:, :partners]
        values = np.take_along_axis(cells, columns, axis=1)
        known = ~np.isnan(values)
        return (np.minimum(rows, columns) << 32 | np.maximum(rows, columns))[known], values[known]

    blocks = _in_row_blocks(matrix, closest)
    keys, values = map(np.concatenate, zip(*blocks, strict=True))
    keys, places = np.unique(keys, return_index=True)
    return PairList(matrix.size, matrix.kind, as_rows(keys >> 32), as_rows(keys & 0xFFFFFFFF), values[places])


def _in_row_blocks(matrix: LazyMatrix, work: Callable[[int, int], T]) -> Iterator[T]:
    # A block's corner below the diagonal is wasted, so it stays a small part of the matrix.
    height = max(1, min(matrix.pairs_at_once // max(matrix.size, 1), max(16, matrix.size // 16)))
    # The blocks already fill the cores. With threads of its own in each, BLAS takes three times as long.
    with _libraries().limit(limits=1, user_api="blas"):
        yield from in_blocks("Comparing", matrix.size, height, work)
