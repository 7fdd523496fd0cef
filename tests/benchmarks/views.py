"""Trees, split networks, scaling and the separation test, against scikit-bio and SplitsPy."""

import warnings
from functools import cache, partial

import numpy as np
from scipy.spatial.distance import squareform

from clansqt.analysis.distances import distances_of
from clansqt.analysis.networks import network_of
from clansqt.analysis.scaling import scaling_of
from clansqt.analysis.separation import separation_of
from clansqt.analysis.trees import tree_of
from clansqt.model.arrays import as_rows
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.workflows.opening import open_document
from tests.benchmarks.harness import best_time
from tests.metrics import cloud, matrix_document, metric_of

_ACCURATE = 0.01
"""The largest relative error of two axes that still counts as accurate."""


@cache
def _asjp(data):
    return open_document(data / "asjp/listss18.txt.xz")


def _sample(bench, size):
    """Condensed distances between languages drawn from all of ASJP."""
    distances = distances_of(_asjp(bench.need("data")))
    rows = np.sort(np.random.default_rng(0).choice(distances.size, size, replace=False))
    return PairMatrix(distances.size, Kind.DISTANCE, distances.condensed).restricted(as_rows(rows)).values


def _fresh_time(view, condensed, repeats=3):
    """A new document each time, so that nothing is remembered."""
    return best_time(lambda: view(matrix_document(condensed)), repeats)


def bench_tree(bench):
    import skbio

    for name, condensed in (("random points", squareform(cloud(3000, 10))), ("ASJP", _sample(bench, 3000))):
        matrix = skbio.DistanceMatrix(squareform(condensed))
        ours, theirs = _fresh_time(tree_of, condensed), best_time(partial(skbio.tree.nj, matrix), 1)
        note = f"{ours:.3f} s against {theirs:.2f} s"
        bench.report(f"tree of 3,000 ({name}), against scikit-bio", theirs / ours, "×", at_least=5, note=note)


def bench_all_of_asjp(bench):
    document = _asjp(bench.need("data"))
    tree_of(matrix_document(cloud(5)))
    bench.report(f"tree of all ASJP, {document.size:,} lists", best_time(partial(tree_of, document), 1), "s")
    seconds = best_time(partial(separation_of, document), 1)
    bench.report("separation of all ASJP", seconds, "s", note=separation_of(document).summary)


def bench_network(bench):
    from splitspy.nnet.nnet_algo import neighbor_net

    condensed = distances_of(open_document(bench.need("data") / "wals", top=133)).condensed
    square, found = squareform(condensed), []
    ours, fit = _fresh_time(network_of, condensed), network_of(matrix_document(condensed)).fit
    theirs = best_time(lambda: found.extend(neighbor_net(range(133), square.tolist())[1]), 1)
    paths = metric_of({frozenset(item - 1 for item in each.part1()): each.get_weight() for each in found}, 133)
    their_fit = 1 - np.square(square - paths).sum() / np.square(square).sum()
    note = f"{ours:.3f} s against {theirs:.1f} s"
    bench.report("network of 133 WALS languages, against SplitsPy", theirs / ours, "×", at_least=100, note=note)
    bench.report("its fit", 100 * fit, "%", at_least=100 * their_fit, note=f"{fit:.6%} against {their_fit:.6%}")


def bench_large_networks(bench):
    plants = open_document(bench.need("data") / "matrices/treezilla_lower.phy").pairs.condensed()
    bench.report("network of 500 plants", _fresh_time(network_of, plants, 2), "s")
    bench.report("network of 1,000 ASJP lists", _fresh_time(network_of, _sample(bench, 1000), 1), "s")


def bench_scaling(bench):
    import skbio

    condensed = _sample(bench, 5000)
    matrix = skbio.DistanceMatrix(squareform(condensed))
    ours = _fresh_time(scaling_of, condensed)

    def peer(method, axes):
        found = []
        with warnings.catch_warnings(action="ignore"):
            pcoa = partial(skbio.stats.ordination.pcoa, matrix, method, axes, seed=0)
            seconds = best_time(lambda: found.append(pcoa()), 1 if method == "eigh" else 2)
        return seconds, found[0].samples.to_numpy()[:, :2]

    fastest, exact = peer("eigh", 2)

    def error(axes):
        return np.linalg.norm(axes * np.sign((axes * exact).sum(axis=0)) - exact) / np.linalg.norm(exact)

    bench.report("scaling of 5,000 ASJP lists", ours, "s", note=f"scikit-bio's eigh: {fastest:.2f} s")
    bench.report("its error", error(scaling_of(matrix_document(condensed)).coordinates), at_most=1e-6)
    for axes in (2, 10, 20, 50, 100):
        seconds, found = peer("fsvd", axes)
        bench.report(f"scikit-bio's fsvd with {axes} axes", seconds, "s", note=f"error {error(found):.2g}")
        fastest = min(fastest, seconds) if error(found) <= _ACCURATE else fastest
    bench.report("scaling, against scikit-bio's fastest accurate method", fastest / ours, "×", at_least=2)
