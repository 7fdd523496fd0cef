"""Names for the arrays that the model is made of."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Rows = NDArray[np.int32]
Floats = NDArray[np.float64]
Colour = tuple[int, int, int, int]
"""Red, green, blue and opacity, from 0 to 255."""


def as_rows(rows: ArrayLike) -> Rows:
    return np.asarray(rows, dtype=np.int32)


NO_ROWS = as_rows([])


def mask_of(rows: Rows, size: int) -> NDArray[np.bool_]:
    mask = np.zeros(size, dtype=bool)
    mask[rows] = True
    return mask


def rows_of(mask: NDArray[np.bool_]) -> Rows:
    return as_rows(np.flatnonzero(mask))


def places_of(rows: Rows, size: int) -> Rows:
    """For each of `size` items its place in `rows`, or -1."""
    places = np.full(size, -1, dtype=np.int32)
    places[rows] = np.arange(len(rows), dtype=np.int32)
    return places


def starts_of(lengths: ArrayLike) -> NDArray[np.int64]:
    """Where each of consecutive runs starts, and then where the last one ends."""
    return np.append(0, np.cumsum(lengths, dtype=np.int64))
