import numpy as np
import pytest
from scipy.spatial.distance import squareform

from clansqt.model.edges import EdgeRule, edges_of
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.model.strongest import kth_closeness, suggested_cutoff
from tests.support.documents import pair_list


def distances(size):
    random = np.random.default_rng(size)
    values = random.integers(1, 5000, size * (size - 1) // 2) / 10
    values[random.random(len(values)) < 0.3] = np.nan
    return PairMatrix(size, Kind.DISTANCE, values)


@pytest.mark.parametrize("size", [2, 5, 60, 1500])
def test_kth_closeness_matches_sorting(size):
    pairs = distances(size)
    square = squareform(pairs.values)
    np.fill_diagonal(square, np.nan)
    expected = np.fmin.reduce(-np.sort(square, axis=1)[:, :3], axis=1)
    np.testing.assert_array_equal(kth_closeness(pairs, 3), expected)


def test_the_suggestion_is_the_strictest_that_leaves_nine_in_ten_three_links():
    pairs = distances(200)

    def share_linked(cutoff):
        return (edges_of(pairs, EdgeRule(cutoff)).degrees() >= 3).mean()

    cutoff = suggested_cutoff(pairs)
    assert share_linked(cutoff) >= 0.9 > share_linked(cutoff - 0.05)


def test_suggestions_without_a_choice():
    assert suggested_cutoff(pair_list(3, Kind.EVALUE, [(0, 1, 1e-50)])) == 1e-4
    assert suggested_cutoff(pair_list(3, Kind.SIMILARITY, [(0, 1, 0.4)])) == 0.4
    assert suggested_cutoff(pair_list(3, Kind.SIMILARITY, [])) is None


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        (Kind.SIMILARITY, (21 / 34, 0.99), 0.617),
        (Kind.DISTANCE, (21 / 34, 0.1), 0.618),
        (Kind.DISTANCE, (0.999876543, 0.9991), 0.999877),
        (Kind.SCORE, (-12345.6, 1e6), -12400),
    ],
)
def test_the_suggestion_is_rounded_so_that_it_loses_no_link(kind, values, expected):
    assert suggested_cutoff(pair_list(3, kind, [(0, 1, values[0]), (1, 2, values[1])])) == expected
