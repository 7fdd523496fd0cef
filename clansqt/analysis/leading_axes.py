"""The largest eigenvalues of a doubly centred matrix of squared distances, which is never formed.

Block Lanczos iteration: reading the distances is what takes time, and one reading serves a block of vectors.
"""

import numpy as np
from numpy.typing import NDArray

from clansqt.core.kernels import kernel
from clansqt.core.progress import report
from clansqt.model.arrays import Floats
from clansqt.model.pairs import row_starts

_RESIDUAL = 1e-7
"""Of the largest eigenvalue."""


def leading_axes(condensed: Floats, size: int, axes: int) -> tuple[Floats, Floats]:
    """Eigenvalues, ascending, and their vectors as columns."""
    starts = row_starts(size)

    def times(vectors: Floats) -> Floats:
        report("Scaling")
        product = _times(condensed, starts, np.ascontiguousarray(vectors - vectors.mean(axis=1, keepdims=True)))
        return (product.mean(axis=1, keepdims=True) - product) / 2

    # A block narrower than the axes could miss one of several equal eigenvalues.
    block = np.random.default_rng(0).normal(size=(axes, size))
    basis = images = np.empty((0, size))
    while True:
        # Twice, since a block that the basis almost holds is mostly rounding error after the first time.
        for _ in range(2):
            block = np.linalg.qr((block - block @ basis.T @ basis).T)[0].T[: size - len(basis)]
        basis, block = np.vstack([basis, block]), times(block)
        images = np.vstack([images, block])
        values, mixtures = np.linalg.eigh(basis @ images.T)
        values, mixtures = values[-axes:], mixtures[:, -axes:].T
        vectors = mixtures @ basis
        residuals = np.linalg.norm(mixtures @ images - values[:, None] * vectors, axis=1)
        if residuals.max() <= _RESIDUAL * values[-1] or len(basis) == size:
            return values, vectors.T


@kernel(fastmath=True)
def _times(condensed: Floats, starts: NDArray[np.int64], vectors: Floats) -> Floats:
    """vectors · (squared distances)."""
    count, size = vectors.shape
    products = np.zeros((count, size))
    for top in range(0, size, 4):
        # Four rows at once share their loads and stores. What lies left of their common part goes one by one.
        common = min(top + 4, size)
        for each in range(count):
            vector, product = vectors[each], products[each]
            for i in range(top, common):
                for j in range(i + 1, common):
                    squared = condensed[starts[i] + j - i - 1] ** 2
                    product[i] += squared * vector[j]
                    product[j] += squared * vector[i]
            if common == size:
                continue
            a, b = condensed[starts[top] + 3 :], condensed[starts[top + 1] + 2 :]
            c, d = condensed[starts[top + 2] + 1 :], condensed[starts[top + 3] :]
            own_a, own_b, own_c, own_d = vector[top], vector[top + 1], vector[top + 2], vector[top + 3]
            sum_a = sum_b = sum_c = sum_d = 0.0
            later, later_product = vector[common:], product[common:]
            for k in range(len(later)):
                of_a, of_b, of_c, of_d = a[k] * a[k], b[k] * b[k], c[k] * c[k], d[k] * d[k]
                sum_a += of_a * later[k]
                sum_b += of_b * later[k]
                sum_c += of_c * later[k]
                sum_d += of_d * later[k]
                later_product[k] += of_a * own_a + of_b * own_b + of_c * own_c + of_d * own_d
            product[top] += sum_a
            product[top + 1] += sum_b
            product[top + 2] += sum_c
            product[top + 3] += sum_d
    return products
