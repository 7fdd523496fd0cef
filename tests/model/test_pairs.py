import math
from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest

from clansqt.model.arrays import as_rows
from clansqt.model.edges import EdgeRule, edges_of
from clansqt.model.pairs import Kind, PairMatrix
from tests.support.documents import pair_list


def merged_slowly(kind, triples, best_only):
    directed = defaultdict(list)
    for i, j, value in triples:
        if i != j:
            directed[i, j].append(-math.log(value) if kind is Kind.EVALUE else value)
    best = min if kind is Kind.DISTANCE else max
    combine = best if best_only else sum if kind in (Kind.EVALUE, Kind.SCORE) else fmean
    both = defaultdict(list)
    for ends, values in directed.items():
        both[tuple(sorted(ends))].append(combine(values))
    return {ends: math.exp(-fmean(each)) if kind is Kind.EVALUE else fmean(each) for ends, each in both.items()}


def as_dict(edges):
    return dict(zip(zip(edges.first.tolist(), edges.second.tolist(), strict=True), edges.attraction, strict=True))


@pytest.mark.parametrize("best_only", [False, True])
@pytest.mark.parametrize("kind", Kind)
def test_merging_matches_the_obvious_way(kind, best_only):
    random = np.random.default_rng(1)
    triples = [(*random.integers(0, 9, 2).tolist(), random.random()) for _ in range(70)]
    pairs, expected = (
        pair_list(9, kind, triples, best_only=best_only),
        merged_slowly(kind, triples, best_only),
    )
    assert pairs.count == len(expected)
    for i, j in zip(*np.triu_indices(9, 1), strict=True):
        assert pairs.value(j, i) == pytest.approx(expected.get((i, j), np.nan), nan_ok=True)


@pytest.mark.parametrize("kind", Kind)
def test_a_matrix_and_a_list_are_interchangeable(kind):
    random = np.random.default_rng(2)
    values = np.where(random.random(45) < 0.2, np.nan, random.random(45))
    triples = [each for each in zip(*np.triu_indices(10, 1), values, strict=True) if not np.isnan(each[2])]
    matrix, listed = PairMatrix(10, kind, values), pair_list(10, kind, triples)
    rows = as_rows([0, 3, 4, 8, 9])
    for one, other in ((matrix, listed), (matrix.restricted(rows), listed.restricted(rows))):
        np.testing.assert_array_equal(one.condensed(), other.condensed())
        for rule in (EdgeRule(), EdgeRule(cutoff=0.5), EdgeRule(strongest=2)):
            assert as_dict(edges_of(one, rule)) == as_dict(edges_of(other, rule))


def test_evalues_attract_by_their_logarithm():
    triples = [
        (0, 1, 1e-100),
        (0, 2, 1e-50),
        (0, 3, 0.0),
        (1, 2, 1.0),
        (1, 3, 1e-4),
        (3, 1, 1e-4),
        (2, 3, 2e-4),
    ]
    pairs = pair_list(4, Kind.EVALUE, triples)
    expected = {(0, 1): 1, (0, 2): 0.5, (0, 3): 1, (1, 3): 0.04}
    assert as_dict(edges_of(pairs, EdgeRule(1e-4))) == pytest.approx(expected)
    assert (1, 2) not in as_dict(edges_of(pairs, EdgeRule(10)))


def test_a_product_of_evalues_that_underflows_keeps_its_weight():
    pairs = pair_list(3, Kind.EVALUE, [(0, 1, 1e-300), (0, 1, 1e-300), (1, 2, 1e-300)])
    assert as_dict(edges_of(pairs, EdgeRule())) == pytest.approx({(0, 1): 1, (1, 2): 0.5})


def test_distances_and_attractions_pass_in_their_own_units():
    distances = pair_list(3, Kind.DISTANCE, [(0, 1, 2), (0, 2, 4), (1, 2, 10)])
    assert as_dict(edges_of(distances, EdgeRule(4))) == {(0, 1): 1, (0, 2): 0.75}
    assert as_dict(edges_of(distances, EdgeRule(4, rescale=True))) == {(0, 1): 1, (0, 2): 0}
    attractions = pair_list(3, Kind.ATTRACTION, [(0, 1, -0.5), (0, 2, 0.1), (1, 2, 2)])
    assert as_dict(edges_of(attractions, EdgeRule(0.5))) == {(0, 1): -0.5, (1, 2): 2}


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("triples", [[], [(0, 0, 0.5)]])
def test_no_pairs_give_no_edges(kind, triples):
    assert len(edges_of(pair_list(1, kind, triples), EdgeRule(rescale=True))) == 0
