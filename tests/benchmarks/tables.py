"""Matrices, edge lists and spreadsheets, beside pandas, polars and numpy."""

from functools import partial

import numpy as np

from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList, PairMatrix
from clansqt.workflows.attributes import attach_table
from clansqt.workflows.opening import make_recipe, open_document, source_for
from clansqt.workflows.recompute import recompute
from clansqt.workflows.saving import save
from tests.benchmarks.harness import CLANSQT, best_time, run_process


def matrix(size, digits=None):
    values = np.random.default_rng(0).random(size * (size - 1) // 2)
    pairs = PairMatrix(size, Kind.DISTANCE, values if digits is None else values.round(digits))
    return Document(tuple(f"item_{row}" for row in range(size)), pairs)


def edges(count):
    """Shuffled pairs, a hundred for each item."""
    random, size = np.random.default_rng(0), count // 100
    first, second = random.integers(size, size=(2, count), dtype=np.int32)
    pairs = PairList(size, Kind.DISTANCE, first, second, random.random(count).round(6))
    return Document(tuple(f"WP_{row * 7919:09}.1" for row in range(size)), pairs)


def saved(bench, name, make):
    path = bench.scratch / name
    if not path.exists():
        save(make(), path)
    return path


def read(path):
    return source_for(make_recipe(path)).reading.content


def compare(bench, what, ours, peers):
    """`peers` maps a name to its work and the ratio to reach."""
    seconds = best_time(ours, 2)
    for name, (work, target) in peers.items():
        theirs = best_time(work, 1)
        note = f"{seconds:.2f} s against {theirs:.2f} s"
        bench.report(f"{what}, against {name}", theirs / seconds, "×", at_least=target, note=note)


def bench_read_matrix(bench):
    import pandas
    import polars

    for label, digits in (("4 digits", 4), ("full precision", None)):
        path = saved(bench, f"matrix-5000-{digits}.csv", partial(matrix, 5000, digits))
        peers = {
            "pandas": (partial(pandas.read_csv, path, index_col=0), 3),
            "numpy": (partial(np.loadtxt, path, delimiter=",", skiprows=1, usecols=range(1, 5001)), 3),
            "polars": (partial(polars.read_csv, path), 1),
        }
        compare(bench, f"read a 5,000² CSV, {label}", partial(read, path), peers)
    process = run_process(*CLANSQT, "info", path)
    bench.report("clansqt info on it, whole process", process.seconds, "s", note=f"{process.megabytes:,.0f} MB")


def bench_write_matrix(bench):
    import pandas
    import polars
    from scipy.spatial.distance import squareform

    document, path = matrix(2500), bench.scratch / "written.csv"
    square, names = squareform(document.pairs.condensed()), list(document.names)
    peers = {
        "pandas": (partial(pandas.DataFrame(square, names, names).to_csv, path), 10),
        "polars": (partial(polars.DataFrame(square, names).write_csv, path), 1),
    }
    compare(bench, "write a 2,500² CSV", partial(save, document, path), peers)


def bench_read_edges(bench):
    """The peers also have to number the names."""
    import pandas
    import polars

    path = bench.scratch / "edges-shuffled.tsv"
    if not path.exists():
        document = edges(10_000_000)
        names, pairs = polars.Series(document.names), document.pairs
        table = {"source": names[pairs.first], "target": names[pairs.second], "distance": pairs.values}
        polars.DataFrame(table).write_csv(path, separator="\t")

    def with_pandas():
        table = pandas.read_csv(path, sep="\t")
        pandas.factorize(pandas.concat([table.source, table.target]))

    def with_polars():
        polars.read_csv(path, separator="\t", schema_overrides=dict.fromkeys(("source", "target"), polars.Categorical))

    peers = {"pandas": (with_pandas, 3), "polars": (with_polars, 1)}
    compare(bench, "read and merge 10 million pairs", partial(read, path), peers)
    process = run_process(*CLANSQT, "info", path)
    bench.report("clansqt info on them, whole process", process.seconds, "s", note=f"{process.megabytes:,.0f} MB")


def bench_write_edges(bench):
    import pandas
    import polars

    document, path = edges(5_000_000), bench.scratch / "written.tsv"
    names, pairs = np.array(document.names, dtype=object), document.pairs
    first, second = pairs.ends(np.arange(pairs.count))
    table = {"source": names[first].tolist(), "target": names[second].tolist(), "distance": pairs.merged}
    peers = {
        "pandas": (partial(pandas.DataFrame(table).to_csv, path, sep="\t", index=False), 10),
        "polars": (partial(polars.DataFrame(table).write_csv, path, separator="\t"), None),
    }
    compare(bench, "write 5 million pairs", partial(save, document, path), peers)


def bench_sweep(bench):
    for name, prepare in SWEEP.items():
        small, large = (best_time(prepare(bench, scale), 2 if scale == 1 else 1) for scale in (1, 10))
        bench.report(f"{name}, ten times as much", large / small, "×", at_most=15, note=f"{small:.3f} s, {large:.2f} s")


def _matrix(scale):
    return matrix(round(500 * scale**0.5), 5)


def _reading(suffix, bench, scale):
    return partial(open_document, saved(bench, f"sweep-{scale}{suffix}", partial(_matrix, scale)))


def _writing(suffix, bench, scale):
    return partial(save, _matrix(scale), bench.scratch / f"written{suffix}")


def _typed(bench, name, rows):
    path = bench.scratch / name
    if path.suffix == ".xlsx" and not path.exists():
        from openpyxl import Workbook

        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
        book.save(path)
    elif not path.exists():
        path.write_text("".join(";".join(map(str, row)).replace(".", ",") + "\r\n" for row in rows), "utf-8-sig")
    return path


def _typed_matrix(suffix, size, bench, scale):
    size = round(size * scale**0.5)
    names, values = [f"Võro {row}" for row in range(size)], np.random.default_rng(0).random((size, size)).round(3)
    rows = ([name, *values[row, :row].tolist(), 0] for row, name in enumerate(names))
    return partial(open_document, _typed(bench, f"typed-{scale}{suffix}", [["", *names], *rows]))


def _words(count):
    letters = np.random.default_rng(0).choice(list("aeiouptkmnslʃŋ"), (count, 5))
    return ["".join(word) for word in letters.tolist()]


def _long_table(bench, scale):
    words = enumerate(_words(20_000 * scale))
    rows = ((f"Lect {at // 200}", f"meaning {at % 200}", word, ord(word[0])) for at, word in words)
    return _typed(bench, f"long-{scale}.csv", [("Language", "Meaning", "Form", "Cognate"), *rows])


def _wide_words(bench, scale):
    words = _words(20_000 * scale)
    rows = ((f"Lect {row}", *words[200 * row : 200 * row + 200]) for row in range(100 * scale))
    header = ("Language", *(f"meaning {at}" for at in range(200)))
    return partial(read, _typed(bench, f"wide-{scale}.csv", [header, *rows]))


def _attaching(bench, scale):
    document = edges(100_000).changed(names=tuple(f"WP_{row}_1 protein" for row in range(10_000 * scale)))
    rows = ((f"WP_{row}_1", f"Clade {row % 30}", row / 7) for row in range(document.size))
    return partial(attach_table, document, _typed(bench, f"about-{scale}.csv", [("Entry", "Clade", "Mass"), *rows]))


def _recomputing(bench, scale):
    return partial(recompute, open_document(_long_table(bench, scale)))


SWEEP = {
    **{f"open 500² {suffix}": partial(_reading, suffix) for suffix in (".csv", ".tsv", ".phy", ".nex")},
    **{f"write 500² {suffix}": partial(_writing, suffix) for suffix in (".csv", ".tsv", ".phy", ".nex")},
    "open a 700² triangle with decimal commas": partial(_typed_matrix, ".csv", 700),
    "open a 300² triangle in Excel": partial(_typed_matrix, ".xlsx", 300),
    "read a long table of 20,000 words": lambda bench, scale: partial(read, _long_table(bench, scale)),
    "read a wide table of 20,000 words": _wide_words,
    "attach 10,000 rows by accession": _attaching,
    "recompute from 20,000 words": _recomputing,
}
