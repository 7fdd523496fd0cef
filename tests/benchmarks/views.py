"""Trees, split networks, scaling and the separation test, against scikit-bio and SplitsPy."""

import warnings
from functools import cache, partial

import numpy as np
from scipy.spatial.distance import pdist, squareform

from clansqt.analysis.distances import distances_of
from clansqt.analysis.networks import network_of
from clansqt.analysis.scaling import scaling_of
from clansqt.analysis.separation import separation_of
from clansqt.analysis.trees import tree_of
from clansqt.model.arrays import as_rows
from clansqt.model.camera import Camera
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.model.views import VIEW_TITLES
from clansqt.render.figure import ensure_application
from clansqt.render.fonts import text_width
from clansqt.scene.shot import Viewpoint, compose
from clansqt.workflows.bootstrap import with_support
from clansqt.workflows.opening import open_document
from clansqt.workflows.phylogenies import save_tree
from clansqt.workflows.views import scene_of
from tests.benchmarks.harness import best_time
from tests.support.metrics import cloud, matrix_document, metric_of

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


def _clustered(size):
    """Families of many sizes, with places and dates; nothing was tuned to these."""
    random = np.random.default_rng(size)
    family = (random.pareto(1.0, size) * 5).astype(int) % 40
    points = 2 * random.normal(size=(40, 12))[family] + random.normal(size=(size, 12))
    columns = {"latitude": random.uniform(-60, 70, size), "longitude": 15 * points[:, 0], "year": 300 * points[:, 1]}
    return partial(matrix_document, pdist(points), groups=[f"Family {each}" for each in family], **columns)


def _frame_time(scene):
    ensure_application()
    return best_time(partial(compose, scene, Viewpoint(Camera(), 900, 700), text_width))


def bench_sweep(bench):
    """From the values to the scene, then the placing of one frame's names; pairs grow 100 times."""
    for view in VIEW_TITLES:
        sizes = (80, 800) if view == "network" else (500, 5000)
        scene_of(_clustered(1100 if view == "scaling" else 20)(), view)
        times = []
        for size in sizes:
            document = _clustered(size)()
            times.append(best_time(partial(scene_of, document, view), 1))
            again = best_time(partial(scene_of, document, view))
            note = f"again {again * 1e3:.0f} ms, a frame {_frame_time(scene_of(document, view)) * 1e3:.0f} ms"
            growth = f", grows {times[1] / times[0]:.0f}×" if len(times) == 2 else ""
            bench.report(f"{view} of {size:,} items", times[-1], "s", note=note + growth)
    for size in sizes:
        document = _clustered(size)()
        tree_of(document)
        bench.report(f"Newick of {size:,} items", best_time(partial(save_tree, document, bench.scratch / "t.nwk")), "s")


def bench_bootstrap(bench):
    for path in ("cognates/iecor", "wals", "asjp/listss18_indo_european.txt"):
        document = open_document(bench.need("data") / path)
        with_support(document, 1)
        seconds = best_time(partial(with_support, document, 100), 1)
        bench.report(f"100 replicates of {path} ({document.size})", seconds, "s")
