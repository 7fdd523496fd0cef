import numpy as np
import pytest

from clansqt.analysis.distances import distance_notes, distances_from, distances_of
from clansqt.core.errors import UserError
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.pairs import Kind
from tests.support.documents import pair_list
from tests.support.metrics import cloud, matrix_document

FIVE_OF_SIX = [(0, 1), (2, 0), (0, 3), (1, 2), (1, 3)]


def listed(kind, values, ends=FIVE_OF_SIX, size=4):
    pairs = pair_list(size, kind, [(*two, value) for two, value in zip(ends, values, strict=True)])
    return Document(tuple(f"item{row}" for row in range(size)), pairs, rule=EdgeRule(cutoff=1e-90))


@pytest.mark.parametrize(
    ("kind", "values", "expected", "words"),
    [
        (Kind.DISTANCE, [1, 2, 5, 4, 3], [1, 2, 5, 4, 3, 5], "as they are"),
        (Kind.SIMILARITY, [0.9, 0.8, 0.5, 0.4, 0.3], [0.1, 0.2, 0.5, 0.6, 0.7, 0.7], "1 − similarity"),
        (Kind.SIMILARITY, [90, 80, 50, 40, 30], [0, 10, 40, 50, 60, 60], "90 − similarity"),
        (Kind.EVALUE, [0, 1e-100, 1e-50, 1e-10, 5], [0, 0, 0.5, 0.9, 1, 1], "1e-100"),
        (Kind.SCORE, [200, 100, 50, 20, 10], [0, 0.5, 0.75, 0.9, 0.95, 1], "score / 200"),
        (Kind.ATTRACTION, [1, 0.5, 0.25, 0, -0.5], [0, 0.5, 0.75, 1, 1.5, 1], "attraction"),
    ],
)
def test_every_kind_becomes_distances_whatever_the_cutoff(kind, values, expected, words):
    document = listed(kind, values)
    distances = distances_of(document)
    assert distances.condensed == pytest.approx(expected)
    assert words in distances.method
    assert "1 pair without a value" in distances.method
    assert distances_from(document.pairs, 2) == pytest.approx([expected[1], expected[3], 0, np.nan], nan_ok=True)


def test_a_gap_in_a_full_matrix_does_not_drive_close_items_apart():
    points = np.array([0, 0.1, 0.25, 9, 9.5])
    square = np.abs(points - points[:, None])
    square[0, 2] = np.nan
    document = matrix_document(square)
    assert distances_of(document).condensed[1] == pytest.approx(0.15)
    assert np.isnan(document.pairs.value(0, 2))


def test_items_without_any_value_are_named():
    square = cloud(5)
    square[1] = square[:, 1] = np.nan
    document = matrix_document(square)
    assert distances_of(document).places.tolist() == [0, 2, 3, 4]
    assert distance_notes(document)[1].items == ("item1",)


@pytest.mark.parametrize(
    ("document", "message"),
    [
        (matrix_document([1]), "At least three items"),
        (matrix_document([1, np.nan, np.nan]), "three items with a value"),
        (matrix_document([np.nan] * 3), "No pair has a value"),
        (matrix_document([2] * 6), "All distances are equal"),
        (matrix_document([0] * 6), "All distances are equal"),
        (matrix_document([1, -2, 3]), "cannot be negative"),
        (matrix_document([1, np.inf, 3]), "infinite"),
        (listed(Kind.SCORE, range(1, 10), [(i, i + 1) for i in range(9)], 10), "Only 9 of the 45 pairs"),
    ],
)
def test_values_that_mean_nothing_as_distances_are_refused(document, message):
    with pytest.raises(UserError, match=message):
        distances_of(document)
