"""Cluster detection beside Java CLANS's, and Leiden on planted families."""

import shutil
import time
from functools import partial

from clansqt.analysis.clusters.settings import METHODS, ClusterSettings
from clansqt.workflows.clusters import FINDERS, with_clusters
from clansqt.workflows.opening import make_recipe, open_recipe
from tests.benchmarks.harness import Skipped, best_time
from tests.benchmarks.networks import network
from tests.support.java_clusters import java_clusters
from tests.support.planted import planted, recovery

CLASSIC = {
    "convex": ClusterSettings("convex"),
    "linkage": ClusterSettings("linkage"),
    "linkage, 3 links": ClusterSettings("linkage", links=3),
    "network": ClusterSettings("network"),
}


def _java(bench, path, repeats):
    jar = bench.need("java_clans")
    if not shutil.which("javac"):
        raise Skipped("needs a JDK")
    edges = open_recipe(make_recipe([path])).document.edges
    results = java_clusters(jar, bench.scratch, edges, CLASSIC.values(), repeats)
    for (title, settings), (seconds, clusters) in zip(CLASSIC.items(), results, strict=True):
        yield title, partial(FINDERS[settings.method], edges, settings), seconds, clusters


def bench_speed(bench):
    """Both programs start from edges in memory, and both are warm."""
    for title, ours, theirs, _ in _java(bench, bench.need("data") / "clans/Cereblon_829_seq_legacy.clans", 5):
        seconds = best_time(ours, 5)
        note = f"{seconds * 1e3:.2f} ms against {theirs * 1e3:.1f} ms"
        bench.report(f"{title} on Cereblon, against Java", theirs / seconds, "×", at_least=10, note=note)


def bench_agreement(bench):
    # This map is cut off as published.
    paths = [path for path in sorted(bench.need("data").glob("clans/*.clans")) if "5R_3MM" not in path.name]
    same = {
        f"{path.name} ({title})": sorted(each.tolist() for each in ours()) == sorted(clusters)
        for path in (*paths, *bench.files)
        for title, ours, _, clusters in _java(bench, path, 1)
    }
    differing = [case for case in same if not same[case]]
    note = " ".join([f"of {len(same)}", *differing])
    bench.report("runs whose clusters differ from Java's", len(differing), at_most=0, note=note)


def bench_planted(bench):
    cases = {
        "5% stray edges": {},
        "20% stray edges": {"noise": 0.2, "seed": 1},
        "sparse": {"degree": 6, "noise": 0.1, "smallest": 10, "seed": 2},
    }
    for title, options in cases.items():
        document, truth = planted(100_000, **options)
        note = f"{len(document.edges):,} edges, {truth.max() + 1:,} families"
        start = time.perf_counter()
        labels = with_clusters(document, min_size=1).groups.owners(document.size)
        note += f", {time.perf_counter() - start:.1f} s"
        whole, small = recovery(truth, labels)
        bench.report(f"Leiden, 100,000 nodes, {title}: adjusted Rand", whole, at_least=0.95, note=note)
        bench.report("  among families of at most 20", small, at_least=0.95)


def bench_sweep(bench):
    cases = {label: ClusterSettings(method) for method, label in METHODS.items()}
    cases |= {
        "Linkage, 3 links": CLASSIC["linkage, 3 links"],
        "Convex jackknife": ClusterSettings("convex", replicates=10),
    }
    for shape in ("families", "hubs", "chains"):
        documents = [network(shape, nodes, 10 * nodes, seed=7) for nodes in (10_000, 100_000)]
        for title, settings in cases.items():
            small = best_time(partial(with_clusters, documents[0], settings), 2)
            assert len(documents[1].edges)
            large = best_time(partial(with_clusters, documents[1], settings), 1)
            note = f"{small:.3f} s at a tenth: {large / small:.0f}×"
            bench.report(f"{title}, {shape}, 100,000 nodes, a million edges", large, "s", note=note)
