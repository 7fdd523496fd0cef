"""From arrays in a script to a document, with the checks and the first look that a file gets."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.edges.pair_rows import rows_reading
from clansqt.formats.tabular.kinds import Clues
from clansqt.formats.tabular.matrices.squares import Shape, filled_square, matrix_reading
from clansqt.model.arrays import Floats, as_rows
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, row_starts
from clansqt.workflows.opening import first_look, kind_called
from clansqt.workflows.sources import repeated_names


def from_matrix(names: Iterable[object], matrix: ArrayLike, values: Kind | str = "distance") -> Document:
    """`matrix` is square, or condensed as scipy's `pdist` gives it. NaN is missing."""
    labels, numbers = _labels(names), _numbers(matrix)
    size = len(labels)
    if numbers.shape == (size * (size - 1) // 2,):
        numbers = filled_square(Shape("upper", False), np.split(numbers, row_starts(size)[1:-1]), size, None)
    elif numbers.shape != (size, size):
        raise UserError(f"{size:,} names need a square or condensed matrix of that size, not {numbers.shape}.")
    return _document(matrix_reading(labels, numbers, None, Clues(kind_called(values))))


def from_pairs(
    names: Iterable[object], first: ArrayLike, second: ArrayLike, numbers: ArrayLike, values: Kind | str = "evalue"
) -> Document:
    """`first` and `second` hold each pair's places in `names`, counted from 0."""
    labels, ends, floats = _labels(names), (np.array(first), np.array(second)), _numbers(numbers)
    if floats.ndim != 1 or any(each.shape != floats.shape for each in ends):
        raise UserError("`first`, `second` and `numbers` must be equally long lists.")
    if len(floats) and any(each.dtype.kind not in "iu" or each.min() < 0 or each.max() >= len(labels) for each in ends):
        raise UserError(f"`first` and `second` must hold whole numbers from 0 to {len(labels) - 1:,}.")
    limits.check_pairs(len(floats))
    kind = kind_called(values)
    return _document(rows_reading(labels, as_rows(ends[0]), as_rows(ends[1]), floats, None, lambda _: (kind, [])))


def _labels(names: Iterable[object]) -> tuple[str, ...]:
    labels = tuple(map(str, names))
    limits.check_items(len(labels))
    return labels


def _numbers(values: ArrayLike) -> Floats:
    try:
        return np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise UserError(f"The values must be an array of numbers: {error}") from error


def _document(reading: Reading) -> Document:
    assert isinstance(reading.content, Document)
    return first_look(reading.content.changed(notes=(*reading.notes, *repeated_names(reading.content.names))))
