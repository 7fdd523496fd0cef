"""From the rows of a square or triangular matrix to one value a pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.progress import in_blocks
from clansqt.core.wording import counted
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.kinds import Clues, behaves_as_similarity, check_values, kind_from_diagonal
from clansqt.model.arrays import Floats
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairMatrix, row_starts
from clansqt.model.recipe import Note

_BAND = 32
"""Rows that are mirrored together, so that reading down the columns stays in the cache."""


@dataclass(frozen=True)
class Shape:
    triangle: str
    """"both", "lower" or "upper"."""
    diagonal: bool = True

    def columns(self, row: int, size: int) -> range:
        if self.triangle == "lower":
            return range(min(row + self.diagonal, size))
        return range(row + (not self.diagonal) if self.triangle == "upper" else 0, size)

    def lengths(self, count: int, size: int) -> NDArray[np.intp]:
        """Of `columns`, for each of the first `count` rows."""
        rows = np.arange(count)
        if self.triangle == "both":
            return np.full(count, size)
        return np.clip((rows if self.triangle == "lower" else size - 1 - rows) + self.diagonal, 0, size)

    def ragged(self, name: str, found: int, expected: int, path: Path, line: int) -> UserError:
        form = "square" if self.triangle == "both" else f"{self.triangle}-triangular"
        problem = f"The row of “{name}” has {counted(found, 'value')}, but in this {form} matrix it needs {expected}."
        return UserError(f"{problem} For a missing value, write ? or NA.", path, line)


SQUARE = Shape("both")
SHAPES = (SQUARE, Shape("lower"), Shape("lower", False), Shape("upper"), Shape("upper", False))


def fitting_shape(counts: Sequence[int], size: int) -> tuple[Shape, int]:
    """The shape that most rows' numbers of values fit, and how many do."""
    fits = {shape: int(np.count_nonzero(shape.lengths(len(counts), size) == counts)) for shape in SHAPES}
    return max(fits.items(), key=lambda entry: entry[1])


def filled_square(shape: Shape, rows: Sequence[Floats], width: int, path: Path | None) -> Floats:
    """The rows have the lengths that the shape asks for."""
    limits.check_pairs(len(rows) * (width - 1) // 2, path)
    square = np.empty((len(rows), width))

    def fill(start: int, stop: int) -> None:
        for row in range(start, stop):
            columns = shape.columns(row, width)
            square[row, : columns.start] = square[row, columns.stop :] = np.nan
            square[row, columns.start : columns.stop] = rows[row]

    list(in_blocks("Reading the matrix", len(rows), 4 * _BAND, fill))
    return square


def matrix_reading(
    names: Sequence[str],
    square: Floats,
    path: Path | None,
    clues: Clues,
    notes: Sequence[Note] = (),
    attributes: tuple[Attribute, ...] = (),
) -> Reading:
    if len(names) < 2:
        raise UserError("A matrix needs at least two items.", path)
    remarks = list(notes)
    if (infinite := np.isinf(square)).any():
        square[infinite] = np.nan
        remarks.append(Note(f"Infinite values ({np.count_nonzero(infinite):,}) count as missing."))
    diagonal = square.diagonal().copy()
    np.fill_diagonal(square, np.nan)
    if _blank_zero_half(square) or _blank_zero_half(square.T):
        remarks.append(Note("One half of the matrix is all zeros, so only the other half was read."))
    values, differing = _folded(square, clues.chosen or clues.stated)
    check_values(clues.chosen or clues.stated, values, path)
    kind, reasons = clues.decide(None if clues.chosen else _shown_kind(square, diagonal, values), path)
    remarks += reasons
    if differing:
        remarks.append(Note(f"The matrix is asymmetric: two values were averaged for {counted(differing, 'pair')}."))
    pairs = PairMatrix(len(names), kind, values)
    if gaps := len(values) - pairs.count:
        remarks.append(Note(f"{gaps:,} of {len(values):,} pairs have no value, and so no edge."))
    return Reading(Document(tuple(names), pairs, attributes=attributes), tuple(remarks))


def _shown_kind(square: Floats, diagonal: Floats, values: Floats) -> Kind | None:
    largest = diagonal
    if diagonal.any():
        largest = np.fmax(np.fmax.reduce(square, axis=0), np.fmax.reduce(square, axis=1))
    shown = kind_from_diagonal(diagonal, largest, values)
    return None if shown is Kind.DISTANCE and behaves_as_similarity(square) else shown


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
    size, starts = len(square), row_starts(len(square))
    values = np.empty(starts[-1])

    def fold(top: int, bottom: int) -> int:
        above, below = square[top:bottom, top:], np.ascontiguousarray(square[top:, top:bottom].T)
        merged, differing = np.fmax(above, below), 0
        if (unequal := np.fmin(above, below) < merged).any():
            unequal = np.triu(unequal)
            above, below = above[unequal], below[unequal]
            differing = int(np.count_nonzero(~np.isclose(above, below, rtol=1e-9, atol=0)))
            is_logarithmic = kind is Kind.EVALUE and min(above.min(), below.min()) >= 0
            merged[unequal] = np.sqrt(above) * np.sqrt(below) if is_logarithmic else above / 2 + below / 2
        for row, cells in enumerate(merged, top):
            values[starts[row] : starts[row + 1]] = cells[row + 1 - top :]
        return differing

    return values, sum(in_blocks("Reading the matrix", size, _BAND, fold))
