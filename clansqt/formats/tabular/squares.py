"""From the rows of a square or triangular matrix to one value a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.kinds import check_values, kind_from_diagonal, which_kind
from clansqt.model.arrays import Floats
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairMatrix, row_starts
from clansqt.model.recipe import Note

_BAND = 64
"""Rows that are mirrored together, so that reading down the columns stays in the cache."""


@dataclass(frozen=True)
class Shape:
    triangle: str
    """"both", "lower" or "upper"."""
    diagonal: bool = True

    def columns(self, row: int, size: int) -> range:
        if self.triangle == "lower":
            return range(row + self.diagonal)
        return range(row + (not self.diagonal) if self.triangle == "upper" else 0, size)

    def ragged(self, name: str, found: int, expected: int, path: Path, line: int) -> UserError:
        form = "square" if self.triangle == "both" else f"{self.triangle}-triangular"
        problem = f"The row of “{name}” has {found} values, but in this {form} matrix it needs {expected}."
        return UserError(f"{problem} For a missing value, write ? or NA.", path, line)


SQUARE = Shape("both")
SHAPES = (SQUARE, Shape("lower"), Shape("lower", False), Shape("upper"), Shape("upper", False))


def fitting_shape(counts: Sequence[int], size: int) -> tuple[Shape, int]:
    """The shape that most rows' numbers of values fit, and how many do."""
    fits = {shape: sum(count == len(shape.columns(row, size)) for row, count in enumerate(counts)) for shape in SHAPES}
    return max(fits.items(), key=lambda entry: entry[1])


def filled_square(shape: Shape, rows: Sequence[Floats], width: int, path: Path) -> Floats:
    """The rows have the lengths that the shape asks for."""
    limits.check_pairs(len(rows) * (width - 1) // 2, path)
    square = np.empty((len(rows), width))
    for row, values in enumerate(rows):
        columns = shape.columns(row, width)
        square[row, : columns.start] = square[row, columns.stop :] = np.nan
        square[row, columns.start : columns.stop] = values
    return square


def matrix_reading(
    names: Sequence[str],
    square: Floats,
    path: Path,
    *,
    chosen: Kind | None,
    stated: Kind | None,
    notes: Sequence[Note] = (),
) -> Reading:
    """`chosen` is the user's word on the values, and `stated` the file's."""
    if len(names) < 2:
        raise UserError("A matrix needs at least two items.", path)
    remarks = list(notes)
    if (infinite := np.isinf(square)).any():
        square[infinite] = np.nan
        remarks.append(Note(f"{np.count_nonzero(infinite):,} infinite values count as missing."))
    diagonal = square.diagonal().copy()
    np.fill_diagonal(square, np.nan)
    if _blank_zero_half(square) or _blank_zero_half(square.T):
        remarks.append(Note("One half of the matrix is all zeros, so only the other half was read."))
    values, differing = _folded(square, chosen or stated)
    largest = np.fmax(np.fmax.reduce(square, axis=0), np.fmax.reduce(square, axis=1))
    shown = kind_from_diagonal(diagonal, largest, values)
    # No distance is largest from an item to itself, whatever the format is meant for.
    kind = chosen or (shown if shown is Kind.SIMILARITY and stated is Kind.DISTANCE else stated or shown)
    check_values(kind or Kind.DISTANCE, values, path)
    if kind is None:
        raise which_kind(path)
    if not chosen and kind is not stated:
        reason = "distances, since the diagonal is 0"
        if kind is Kind.SIMILARITY:
            reason = "similarities, since the diagonal is largest"
        remarks.append(Note(f"The values were read as {reason}."))
    if differing:
        remarks.append(Note(f"The matrix is asymmetric: {differing:,} pairs have two values, which were averaged."))
    pairs = PairMatrix(len(names), kind, values)
    if gaps := len(values) - pairs.count:
        remarks.append(Note(f"{gaps:,} of {len(values):,} pairs have no value, and so no edge."))
    return Reading(Document(tuple(names), pairs), tuple(remarks))


def _blank_zero_half(square: Floats) -> bool:
    """Scripts often fill one triangle of an array of zeros. Averaging would halve every value."""
    rows = range(len(square))
    if any(square[row, row + 1 :].any() for row in rows) or not any((square[row, :row] > 0).any() for row in rows):
        return False
    for row in rows:
        square[row, row + 1 :] = np.nan
    return True


def _folded(square: Floats, kind: Kind | None) -> tuple[Floats, int]:
    """The upper triangle merged with the lower, and how many pairs differ between them."""
    size, differing = len(square), 0
    starts = row_starts(size)
    values = np.empty(starts[-1])
    for top in range(0, size, _BAND):
        report("Reading the matrix")
        mirrored = np.ascontiguousarray(square[top:, top : top + _BAND].T)
        for row, below in enumerate(mirrored, top):
            above, below = square[row, row + 1 :], below[row + 1 - top :]
            merged = np.fmax(above, below, out=values[starts[row] : starts[row + 1]])
            if (unequal := np.flatnonzero(np.fmin(above, below) < merged)).size:
                above, below = above[unequal], below[unequal]
                differing += np.count_nonzero(~np.isclose(above, below, rtol=1e-9, atol=0))
                is_logarithmic = kind is Kind.EVALUE and min(above.min(), below.min()) >= 0
                merged[unequal] = np.sqrt(above) * np.sqrt(below) if is_logarithmic else (above + below) / 2
    return values, int(differing)
