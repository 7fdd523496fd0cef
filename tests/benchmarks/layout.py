"""The layout: beside other programs, as it grows, and against the hardware's limits."""

import tempfile
import time
from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

from clansqt.layout import repulsion
from clansqt.layout.arrays import new_quads
from clansqt.layout.field import Field
from clansqt.layout.threads import threads_for
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule, edges_of
from clansqt.model.forces import Forces
from clansqt.model.pairs import Kind, PairMatrix
from clansqt.model.strongest import suggested_cutoff
from clansqt.workflows.layout import complete, run_rounds, scattered, settle, start_run
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from clansqt.workflows.stability import with_stability
from tests.benchmarks import ceilings, peers
from tests.benchmarks.harness import CLANSQT, Skipped, best_time, run_process
from tests.benchmarks.networks import SHAPES, network
from tests.support import force_law

CEREBLON = "Cereblon_829_seq_legacy.clans"
PUBLISHED = (
    "propellers_ecod_F70.clans",
    "hendecads_10R_0MM_seq_1E.clans",
    "3dclans_500_cleaned_clustered_r_10000_p_1e-10.clans",
)


def imbalance(document):
    """By the float64 reference; on a large map, on a sample other than the settler's own."""
    size = len(document.rows)
    count = min(size, 5000 if size <= 20_000 else 500)
    return force_law.imbalance(document, np.random.default_rng(1).choice(size, count, replace=False))


def peer_round(bench, peer, source, rounds):
    """The seconds that a round takes, from a run of one round and one of `rounds` more; and the first run."""
    short, long = (peer(bench, source, bench.scratch / "peer.clans", count) for count in (1, 1 + rounds))
    return (long.seconds - short.seconds) / rounds, short


def faster_clans_round(bench, source, rounds):
    java, python = (peer_round(bench, peer, source, rounds)[0] for peer in (peers.java_clans, peers.clans2))
    return min(java, python), f"Java CLANS {java * 1e3:.3g} ms, CLANS 2 {python * 1e3:.3g} ms"


def report_round(bench, source, peer_rounds, target, rounds=500):
    theirs, note = faster_clans_round(bench, source, peer_rounds)
    run = start_run(open_document([source]), classic=True)
    run.step()
    ours = best_time(lambda: [run.step() for _ in range(rounds)], 1) / rounds
    bench.report("a classic round, faster by", theirs / ours, "×", at_least=target, note=f"{ours * 1e3:.3g} ms; {note}")
    return theirs


def settle_file(bench, source, repeats=3):
    """The best whole process, and the file that it saves."""
    target = bench.scratch / "settled.clans"
    runs = [run_process(*CLANSQT, "layout", source, "-o", target) for _ in range(repeats)]
    return min(runs, key=lambda process: process.seconds), target


def bench_published(bench):
    for name in PUBLISHED:
        published = open_document([bench.need("data") / "clans" / name])
        maps = [settle(published, seed) for seed in range(5)]
        ours, theirs = (
            np.median([force_law.energy_per_pair(each) for each in maps]),
            force_law.energy_per_pair(published),
        )
        what, note = (
            name[:20],
            f"{ours:.4f} against {theirs:.4f}; {best_time(partial(settle, published, 0)):.3f} s",
        )
        bench.report(f"{what}: median energy per pair above Java's", ours - theirs, at_most=0.001, note=note)
        bench.report(f"{what}: largest imbalance", max(map(imbalance, maps)), at_most=0.01)


def bench_cereblon(bench):
    source = bench.scratch / "cereblon.clans"
    document = open_document([bench.need("data") / "clans" / CEREBLON])
    save(document.changed(rule=EdgeRule(cutoff=1e-4)), source)
    report_round(bench, source, 1000, 20, rounds=5000)


def bench_5000(bench):
    source = bench.network_file("families", 5000, 110_000)
    theirs = 10_000 * report_round(bench, source, 30, 40)
    ours, target = settle_file(bench, source)
    note = f"{ours.seconds:.2f} s; {theirs:.0f} s extrapolated"
    bench.report(
        "file to settled file, sooner than 10,000 rounds",
        theirs / ours.seconds,
        "×",
        at_least=1000,
        note=note,
    )
    settled, start = open_document([target]), open_document([source])
    bench.report("imbalance", imbalance(settled), at_most=0.01)
    classic = complete(start_run(start, classic=True, rounds=10_000)).applied_to(start)
    energies = [force_law.energy_per_pair(each) for each in (settled, classic)]
    note = "{:.4f} against {:.4f}, from clansqt's own classic rounds".format(*energies)
    bench.report("energy per pair above that of 10,000 rounds", energies[0] - energies[1], at_most=0, note=note)


def bench_20000(bench):
    for dims in 2, 3:
        source = bench.network_file("families", 20_000, 1_000_000, dims=dims)
        java_round, java = peer_round(bench, peers.java_clans, source, 3)
        ours, target = settle_file(bench, source, 2)
        note = f"{ours.seconds:.2f} s; a round takes {java_round:.2f} s"
        bench.report(
            f"{dims}D: file to settled file, in Java's rounds",
            ours.seconds / java_round,
            at_most=2,
            note=note,
        )
        note = f"{ours.megabytes:.0f} MB against {java.megabytes:.0f} MB"
        bench.report(f"{dims}D: share of Java's memory", ours.megabytes / java.megabytes, at_most=0.333, note=note)
        bench.report(f"{dims}D: imbalance", imbalance(open_document([target])), at_most=0.01)


def bench_general_layouts(bench):
    try:
        import igraph
    except ImportError:
        raise Skipped("needs igraph") from None
    document = network("families", 20_000, 1_000_000, dims=2)
    edges, purity = document.edges, partial(force_law.purity, labels=document.attribute("Family").values)
    graph, start = igraph.Graph(edges.size, np.column_stack([edges.first, edges.second])), time.perf_counter()
    placed = graph.layout_fruchterman_reingold(weights=edges.attraction.tolist())
    igraph_seconds = time.perf_counter() - start
    bench.report(
        "igraph's Fruchterman–Reingold",
        igraph_seconds,
        "s",
        note=f"purity {purity(np.array(placed.coords)):.3f}",
    )
    sfdp = peers.sfdp(bench, edges)
    placed = np.array([line.split()[2:4] for line in sfdp.output.splitlines() if line.startswith("node ")], float)
    bench.report("sfdp, whole process", sfdp.seconds, "s", note=f"purity {purity(placed):.3f}")
    ours = best_time(partial(settle, document), 2)
    share = ours / min(igraph_seconds, sfdp.seconds)
    bench.report("settling, as a share of the faster one's time", share, at_most=0.5, note=f"{ours:.2f} s")
    bench.report("10 nearest neighbours in the node's own family", purity(settle(document).positions), at_least=0.99)


def bench_complete(bench):
    source = bench.network_file("families", 3000)
    report_round(bench, source, 60, 10)
    bench.report("settling", best_time(partial(settle, open_document([source])), 2), "s")


def bench_scaling(bench):
    figures = []
    for nodes in 20_000, 200_000:
        source = bench.network_file("families", nodes, 10 * nodes)
        document = open_document([source])
        start_run(document).step()
        run = start_run(document)
        step = best_time(partial(complete, run), 1) / run.steps
        figures.append((step, settle_file(bench, source, 1)[0].megabytes))
    (small_step, small_memory), (step, memory) = figures
    note = f"{small_step * 1e3:.3g} ms to {step * 1e3:.3g} ms"
    bench.report("20,000 to 200,000 nodes: time for a step", step / small_step, "×", at_most=15, note=note)
    note = f"{small_memory:.0f} MB to {memory:.0f} MB"
    bench.report("20,000 to 200,000 nodes: peak memory", memory / small_memory, "×", at_most=11, note=note)


def bench_million(bench):
    layout, target = settle_file(bench, bench.network_file("families", 1_000_000, 10_000_000), 1)
    bench.report("open, settle and save", layout.megabytes, "MB", at_most=4000, note=f"{layout.seconds:.1f} s")
    export = run_process(*CLANSQT, "export", target, "-o", bench.scratch / "million.png")
    bench.report("open and export as PNG", export.megabytes, "MB", at_most=4000, note=f"{export.seconds:.1f} s")
    bench.report("imbalance", imbalance(open_document([target])), at_most=0.01)


def report_settling(bench, what, document):
    start_run(document).step()
    start = time.perf_counter()
    run = complete(start_run(document))
    note = f"{time.perf_counter() - start:.2f} s, {run.steps} steps"
    bench.report(f"{what}: imbalance", imbalance(run.applied_to(document)), at_most=0.01, note=note)


def bench_shapes(bench):
    for shape in SHAPES:
        for dims in 2, 3:
            report_settling(
                bench,
                f"{shape}, 20,000 nodes, 200,000 edges, {dims}D",
                network(shape, 20_000, 200_000, dims=dims),
            )


def bench_files(bench):
    if not bench.files:
        raise Skipped("needs --files")
    for path in bench.files:
        report_settling(bench, path.name, scattered(open_document([path])))
        whole = settle_file(bench, path, 2)[0]
        bench.report("file to settled file", whole.seconds, "s", note=f"{whole.megabytes:.0f} MB")
        save(open_document([path]), bench.scratch / "real.clans")
        report_round(bench, bench.scratch / "real.clans", 100, None)


def bench_first_launch(bench):
    source, target = bench.need("data") / "clans" / CEREBLON, bench.scratch / "settled.clans"
    with tempfile.TemporaryDirectory() as cache:
        for what in "first, with compiling", "later":
            process = run_process(*CLANSQT, "layout", source, "-o", target, env={"NUMBA_CACHE_DIR": cache})
            bench.report(f"Cereblon, file to settled file: {what}", process.seconds, "s")


def bench_hardware(bench):
    size, threads = 8192, threads_for(1e12)
    nodes, out = new_quads(size), new_quads(size)
    nodes[:, :3] = np.random.default_rng(0).normal(size=(size, 3))
    exact = repulsion.Exact(size, as_rows(range(size)), Forces())
    # A pair costs 3 subtractions, 5 operations for d², a maximum, a division and 3 multiply-adds.
    ours = 16 * size**2 / best_time(partial(exact, nodes, np.full((size, 1), 1e-9, np.float32), out), 20)
    peak = ceilings.multiply_add_rate(threads)
    note = f"{ours / 1e9:.0f} of {peak / 1e9:.0f} GFLOP/s on {threads} threads"
    bench.report("exact repulsion, share of the multiply-add peak", ours / peak, note=note)

    bandwidth = ceilings.read_bandwidth(threads)
    for what, size, count in ("sparse", 200_000, 10_000_000), ("dense", 6000, None):
        edges = network("families", size, count).edges
        springs = Field(edges, Forces(), np.ones(size, bool)).springs
        # An edge is an index and a weight in two rows, or two weights in the matrix.
        moved = 32 * size + (16 * count + 8 * size if count else 4 * size**2)
        seconds = best_time(partial(springs.stretch, new_quads(size) + 1, new_quads(size)), 20)
        note = f"{moved / seconds / 1e9:.0f} of {bandwidth / 1e9:.0f} GB/s; {seconds * 1e3:.2g} ms"
        bench.report(f"{what} attraction pass, share of memory bandwidth", moved / seconds / bandwidth, note=note)


def _sweep_works(nodes):
    """Each feature on sparse search hits among `nodes` items, and on a full matrix of 320 times as many pairs."""
    hits = network("singletons", nodes, 8 * nodes, seed=7)
    settled, some = settle(hits), as_rows(range(0, nodes, 10))
    random = np.random.default_rng(7)
    cloud = random.normal(size=(round((640 * nodes) ** 0.5), 6))
    cloud += 3 * random.normal(size=(30, 6))[random.integers(30, size=len(cloud))]
    matrix = PairMatrix(len(cloud), Kind.DISTANCE, pdist(cloud))
    whole = Document(("",) * len(cloud), matrix, forces=Forces(dims=2))

    def move_cutoff():
        start_run(settled.changed(rule=EdgeRule(10 ** -random.uniform(11, 12)))).step()

    def with_forces(**forces):
        return partial(settle, hits.changed(forces=Forces(**forces)))

    return {
        "settle in 3D": with_forces(),
        "settle in 2D": with_forces(dims=2),
        "settle, attraction exponent 2": with_forces(attraction_exponent=2),
        "settle, repulsion exponent 2": with_forces(repulsion_exponent=2),
        "settle a tenth of the items": lambda: complete(start_run(hits, movable=some)),
        "a new cutoff, to its first step": move_cutoff,
        "100 classic rounds": partial(run_rounds, hits, 100),
        "stability from 2 seeds": partial(with_stability, settled, 2),
        "full matrix: suggest a cutoff": partial(suggested_cutoff, matrix),
        "full matrix: 10 strongest links": partial(edges_of, matrix, EdgeRule(strongest=10)),
        "full matrix: edges at the median": partial(edges_of, matrix, EdgeRule(float(np.median(matrix.values)))),
        "full matrix: settle with all pairs": partial(settle, whole),
    }


def bench_sweep(bench):
    usual, large = _sweep_works(5000), _sweep_works(50_000)
    for what, work in usual.items():
        seconds, more = best_time(work, 2), best_time(large[what], 2)
        bench.report(what, seconds, "s", note=f"{more:.3g} s at ten times the size: {more / seconds:.1f}×")
