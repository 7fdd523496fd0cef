"""Opening and saving .clans files: beside both CLANS programs, numpy and Python, and at the largest sizes."""

import os
import sys
import time
from dataclasses import replace
from unittest import mock

import numpy as np

from clansqt.formats.clans.blocks import Piece
from clansqt.formats.clans.edge_lines import EdgeLines, edge_lines
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.groups import groups_by_label
from clansqt.model.pairs import Kind, PairList, PairMatrix
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
from tests.benchmarks.harness import CLANSQT, best_time, run_process
from tests.benchmarks.networks import network
from tests.formats.clans.peers import resaved_by_clans2, resaved_by_java

_OPEN_AND_SAVE = """
import sys, time
from clansqt.workflows.opening import open_document
from clansqt.workflows.saving import save
start = time.perf_counter()
document = open_document(sys.argv[1])
opened = time.perf_counter()
save(document, sys.argv[2])
print(opened - start, time.perf_counter() - opened)
"""


def _as_blast_prints(values):
    distinct = np.array([float(f"{digits / 10}e-{power}") for power in range(200) for digits in range(10, 100)])
    distinct.sort()
    return distinct[np.searchsorted(distinct, values)]


def _saving_seconds(document, path):
    """To a new file, as the other programs' are timed."""
    times = []
    for _ in range(4):
        path.unlink(missing_ok=True)
        os.sync()
        start = time.perf_counter()
        save(document, path)
        times.append(time.perf_counter() - start)
    return min(times)


def _beside_the_peers(bench, source):
    ours = best_time(lambda: open_document(source)), _saving_seconds(open_document(source), bench.scratch / "out.clans")
    (java,) = resaved_by_java([source], bench.need("java_clans"))
    (clans2,) = resaved_by_clans2([source], bench.need("clans2_python"), bench.need("clans2"))
    for work, mine, *theirs in zip(("opening", "saving"), ours, java[1:], clans2[1:], strict=True):
        note = f"{mine:.2f} s; Java {theirs[0]:.1f} s, CLANS 2 {theirs[1]:.1f} s"
        bench.report(f"{work} {source.name}", min(theirs) / mine, "×", at_least=10, note=note)


def bench_complete(bench):
    """3,000 nodes and 4.5 million E-values of 17 digits. Only clansqt waits for the disk when it saves."""
    _beside_the_peers(bench, bench.network_file("families", 3000))


def bench_complete_blast(bench):
    """The same with two digits, as searches print them."""
    document = network("families", 3000).changed(attributes=())
    pairs = replace(document.pairs, values=_as_blast_prints(document.pairs.values))
    save(document.changed(pairs=pairs), bench.scratch / "blast-3000.clans")
    _beside_the_peers(bench, bench.scratch / "blast-3000.clans")


def bench_edge_lines(bench):
    pairs = network("families", 20_000, 1_000_000).pairs
    attractions = np.random.default_rng(0).random(len(pairs.values))
    for name, values in (
        ("E-values of 17 digits", pairs.values),
        ("E-values of 2 digits", _as_blast_prints(pairs.values)),
        ("attractions", attractions),
    ):
        with mock.patch.dict(os.environ, CLANSQT_CORES="1"):
            _edge_lines(bench, name, pairs.first, pairs.second, values)


def _edge_lines(bench, name, first, second, values):
    path = bench.scratch / "lines.txt"
    runs = list(map(bytes, edge_lines("att", first, second, values)))
    pieces = [Piece("att", run, path, 1, run.count(b"\n")) for run in runs]
    path.write_bytes(b"".join(runs))

    def read():
        lines = EdgeLines()
        for piece in pieces:
            lines.add(piece)
        return lines.pairs(20_000, Kind.ATTRACTION)

    def write():
        for _ in edge_lines("att", first, second, values):
            pass

    def read_with_numpy():
        return np.loadtxt(path, [("first", np.int32), ("second", np.int32), ("value", float)])

    def write_with_python():
        rows = zip(first.tolist(), second.tolist(), values.tolist(), strict=True)
        return "".join([f"{i} {j} {value!r}\n" for i, j, value in rows]).encode()

    assert read().values.tobytes() == read_with_numpy()["value"].tobytes() == values.tobytes()
    for work, mine, theirs, target in (
        (f"reading {name}, against numpy.loadtxt", read, read_with_numpy, 10),
        (f"writing {name}, against f-strings", write, write_with_python, 20),
    ):
        ours, other = best_time(mine, 9), best_time(theirs)
        note = f"{ours / len(values) * 1e9:.0f} and {other / len(values) * 1e9:.0f} ns a line"
        bench.report(work, other / ours, "×", at_least=target, note=note)


def _whole_process(bench, what, source, megabytes):
    process = run_process(sys.executable, "-c", _OPEN_AND_SAVE, source, bench.scratch / "out.clans")
    opening, saving = map(float, process.output.split())
    note = f"opened in {opening:.2f} s, saved in {saving:.2f} s, {source.stat().st_size / 1e6:.0f} MB"
    bench.report(f"{what}: peak memory", process.megabytes, "MB", at_most=megabytes, note=note)


def bench_million(bench):
    _whole_process(bench, "1 million nodes, 10 million edges", bench.network_file("families", 10**6, 10**7), 4000)


def _matrix(size):
    values = np.random.default_rng(0).random(size * (size - 1) // 2)
    return Document(tuple(f"language {row}" for row in range(size)), PairMatrix(size, Kind.DISTANCE, values))


def bench_largest_matrix(bench):
    save(_matrix(7071), bench.scratch / "matrix.clans")
    _whole_process(bench, "a matrix of 25 million pairs", bench.scratch / "matrix.clans", 1000)


def bench_asjp(bench):
    source = bench.scratch / "asjp.clans"
    if not source.exists():
        run_process(*CLANSQT, "compare", bench.need("data") / "asjp/listss18.txt.xz", "-o", source)
    _whole_process(bench, "the session of all ASJP word lists", source, 1000)


def bench_files(bench):
    for source in bench.files:
        _whole_process(bench, source.name, source, None)


def _both_directions(nodes):
    document = network("hubs", nodes, 20 * nodes)
    pairs, order = document.pairs, np.random.default_rng(0).permutation(40 * nodes)
    columns = (pairs.first, pairs.second), (pairs.second, pairs.first), (pairs.values, pairs.values / 3)
    return document.changed(pairs=PairList(nodes, Kind.EVALUE, *(np.concatenate(each)[order] for each in columns)))


def _annotated(nodes):
    document = network("chains", nodes, 2 * nodes)
    columns = tuple(Attribute.of_texts(f"Column {each}", document.names) for each in range(10))
    groups = groups_by_label("Clusters", [str(row // 10) for row in range(nodes)])
    return document.changed(attributes=columns, group_sets=(groups,), sequences=("MKV" * 100,) * nodes)


def bench_sweep(bench):
    for what, make, sizes in (
        ("search hits in both directions, unordered", _both_directions, (10_000, 100_000)),
        ("sequences, 10 columns, a group for 10 items", _annotated, (10_000, 100_000)),
        ("a matrix of distances", _matrix, (1500, 4743)),
    ):
        small, large = (_seconds(make(size), bench.scratch / "sweep.clans") for size in sizes)
        for work, usual, tenfold in zip(("saving", "opening"), small, large, strict=True):
            bench.report(
                f"{work} {what}", tenfold, "s", note=f"{usual:.3f} s at a tenth; growth {tenfold / usual:.1f}×"
            )


def _seconds(document, path):
    saving = best_time(lambda: save(document.changed(pairs=replace(document.pairs)), path), 2)
    return saving, best_time(lambda: open_document(path).edges, 2)
