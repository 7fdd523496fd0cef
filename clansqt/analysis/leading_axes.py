"""The largest eigenvalues of a doubly centred matrix of squared distances, which is never formed."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, eigsh

from clansqt.core.kernels import kernel
from clansqt.core.progress import in_blocks, report, watched
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import row_starts

_BLOCKS = 8


def leading_axes(condensed: Floats, size: int, axes: int) -> tuple[Floats, Floats]:
    """Eigenvalues, ascending, and their vectors."""
    starts = row_starts(size)
    cuts = np.searchsorted(starts, np.linspace(0, len(condensed), _BLOCKS + 1))

    def times(vector: Floats) -> Floats:
        report("Scaling")
        centred = vector.ravel() - vector.mean()
        with watched(None):
            parts = in_blocks("", _BLOCKS, 1, lambda a, b: _times(condensed, starts, cuts[a], cuts[b], centred))
            product = np.sum(list(parts), axis=0)
        return (product.mean() - product) / 2

    operator = LinearOperator((size, size), times, dtype=np.float64)
    start = np.random.default_rng(0).normal(size=size)
    values, vectors = eigsh(operator, axes, which="LA", v0=start, ncv=2 * axes + 12, tol=1e-9)
    return values, vectors


@kernel(fastmath=True)
def _times(condensed: Floats, starts: Rows, first: int, last: int, vector: Floats) -> Floats:
    """What the rows `first` to `last` of the triangle add to (squared distances) · vector."""
    product = np.zeros(len(vector))
    for i in range(first, last):
        row, later, later_product = condensed[starts[i] : starts[i + 1]], vector[i + 1 :], product[i + 1 :]
        own, total = vector[i], 0.0
        for k in range(len(row)):
            squared = row[k] * row[k]
            total += squared * later[k]
            later_product[k] += squared * own
        product[i] += total
    return product
