import numpy as np
import pytest
from scipy.spatial.distance import pdist

from clansqt.analysis.scaling import scaling_of
from tests.support.metrics import cloud, matrix_document


@pytest.mark.parametrize("size", [12, 1100])
@pytest.mark.parametrize("power", [0.3, 1, 2])
def test_the_axes_are_those_of_a_full_eigendecomposition(size, power):
    square = cloud(size, 8) ** power
    centring = np.eye(size) - 1 / size
    values, vectors = np.linalg.eigh(centring @ (square**2 / -2) @ centring)
    scaling = scaling_of(matrix_document(square), 3)
    expected = (vectors * np.sqrt(np.abs(values)))[:, :-4:-1]
    assert np.allclose(scaling.coordinates * np.sign(scaling.coordinates[0] * expected[0]), expected, atol=1e-6)
    assert scaling.shares == pytest.approx(values[:-4:-1] / values.sum())


@pytest.mark.parametrize("size", [3, 30, 1100])
@pytest.mark.parametrize("shape", ["line", "ring"])
def test_flat_figures_come_back_even_with_equal_or_missing_axes(size, shape):
    angles = np.arange(size) * 2 * np.pi / max(size, 4)
    distances = pdist(angles[:, None] if shape == "line" else np.column_stack([np.cos(angles), np.sin(angles)]))
    scaling = scaling_of(matrix_document(distances), 4)
    assert np.allclose(pdist(scaling.coordinates[:, :2]), distances)
    assert scaling.shares[:2].sum() == pytest.approx(1)
    assert not scaling.coordinates[:, 2:].any()
