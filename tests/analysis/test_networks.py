from itertools import combinations

import numpy as np
import pytest
from scipy.optimize import nnls

from clansqt.analysis.networks import MAX_ITEMS, network_of
from clansqt.analysis.split_weights import fit, split_weights
from clansqt.core.errors import UserError
from clansqt.model.arrays import as_rows
from tests.support.metrics import cloud, matrix_document, metric_of, network_splits, random_tree_splits, side


@pytest.mark.parametrize("size", [3, 4, 5, 60])
def test_a_tree_metric_gives_the_trees_splits(size):
    splits = random_tree_splits(size, seed=size)
    network = network_of(matrix_document(metric_of(splits, size)))
    assert network_splits(network) == pytest.approx(splits)
    assert network.fit == pytest.approx(1)


@pytest.mark.parametrize(("size", "share", "decimals"), [(4, 1, 15), (25, 1, 15), (40, 0.1, 15), (40, 0.1, 6)])
def test_a_circular_system_is_recovered_from_its_metric(size, share, decimals):
    random = np.random.default_rng(size)
    cycle = random.permutation(size)
    splits = {
        side(cycle[start:stop], size): random.uniform(0.1, 1)
        for start, stop in combinations(range(size), 2)
        if random.random() < share
    }
    network = network_of(matrix_document(metric_of(splits, size).round(decimals)))
    assert network_splits(network) == pytest.approx(splits, abs=1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_the_weights_are_those_of_a_general_solver(seed):
    size = 6 + 3 * seed
    square = cloud(size, 1 + seed, seed) ** (1 + seed % 2)
    network = network_of(matrix_document(square))
    upper = np.triu_indices(size, 1)
    sides = [side(network.cycle[start:stop], size) for start, stop in combinations(range(size), 2)]
    weights, error = nnls(np.column_stack([metric_of({each: 1}, size)[upper] for each in sides]), square[upper])
    expected = {each: weight for each, weight in zip(sides, weights, strict=True) if weight > 1e-6}
    assert network_splits(network) == pytest.approx(expected, abs=1e-6)
    assert network.fit == pytest.approx(1 - error**2 / np.square(square[upper]).sum())


def test_the_order_is_never_worse_than_splitspys():
    peer = pytest.importorskip("splitspy.nnet.nnet_cycle")
    for seed in range(4):
        square = cloud(25, seed=seed)
        cycle = np.array(peer.compute(range(25), square)[1:]) - 1
        ordered = square[np.ix_(cycle, cycle)]
        assert network_of(matrix_document(square)).fit >= fit(ordered, split_weights(ordered)) - 1e-12


def test_too_many_items_are_refused_at_once_and_a_subset_is_drawn():
    document = matrix_document(cloud(MAX_ITEMS + 1), groups="a" * 300 + "b" * (MAX_ITEMS - 299))
    with pytest.raises(UserError, match=r"up to 1,000 items.*subset, such as the 701 items of “b”"):
        network_of(document)
    assert sorted(network_of(document.inside(as_rows([3, 70, 500, 900]))).cycle) == [3, 70, 500, 900]
