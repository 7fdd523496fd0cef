"""Classical multidimensional scaling (Torgerson 1952)."""

from dataclasses import dataclass

import numpy as np

from clansqt.analysis.distances import Distances, as_square, distances_of
from clansqt.analysis.linear_algebra import one_blas_thread
from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows
from clansqt.model.document import Document

_SOLVED_WHOLE = 1000
"""Up to here, a full decomposition is quicker than compiling the kernel that spares it."""


@dataclass(frozen=True, eq=False)
class Scaling:
    rows: Rows
    coordinates: Floats
    """(items, axes), in the units of the distances."""
    shares: Floats
    """Each axis's eigenvalue over the total variance, Σ d² / n."""


def scaling_of(document: Document, axes: int = 2) -> Scaling:
    distances = distances_of(document, "Scaling")
    return Scaling(document.rows[distances.places], *_scaled(distances, axes))


@remember_last
def _scaled(distances: Distances, axes: int) -> tuple[Floats, Floats]:
    with one_blas_thread():
        return classical_scaling(distances.condensed, distances.size, axes)


def classical_scaling(condensed: Floats, size: int, axes: int) -> tuple[Floats, Floats]:
    """Coordinates and shares of variance. Axes that the distances do not have are zero."""
    if size <= _SOLVED_WHOLE:
        products = as_square(np.square(condensed) / -2, size)
        products -= products.mean(axis=0)
        values, vectors = np.linalg.eigh(products - products.mean(axis=1, keepdims=True))
    else:
        from clansqt.analysis.leading_axes import leading_axes

        values, vectors = leading_axes(condensed, size, axes)
    lacking = max(axes - size, 0)
    values = np.pad(values[::-1][:axes], (0, lacking))
    vectors = np.pad(vectors[:, ::-1][:, :axes], ((0, 0), (0, lacking)))
    values[values < 1e-12 * values[0]] = 0
    # An eigenvector's sign is arbitrary, and a figure should not flip between runs.
    signs = np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(axes)])
    return vectors * signs * np.sqrt(values), values * size / (condensed @ condensed)
