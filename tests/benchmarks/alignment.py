"""The aligner beside eflomal: speed, errors against gold links, growth, and all pairs of the Bibles."""

import csv
import lzma
import tempfile
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from clansqt.measures.alignment.pair import adopted, computed
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.model.parallel import OutsideLinks
from clansqt.workflows.aligning import align, save_links
from tests.benchmarks.harness import CLANSQT, Skipped, best_time, run_process
from tests.support.gold_links import GOLD_SETS, error_rate, gold_set
from tests.support.parallel_texts import write_translations

MOST_ERRORS = {"enfr": 0.16, "roen": 0.39}
PAPERS_PAIRS = (
    ("Danish", "Norwegian"),
    ("Spanish-RV1909", "Portuguese"),
    ("Russian", "Ukrainian"),
    ("Cebuano", "Tagalog"),
    ("Hebrew", "Arabic"),
)


def _eflomal(bitext, folder):
    """With its defaults, from words in memory to links in files. Returns the seconds and the alignment."""
    from eflomal import Aligner

    paths, sides = [folder / "forward", folder / "backward"], [list(map(" ".join, side)) for side in bitext[1:]]
    start = time.perf_counter()
    Aligner().align(*sides, *map(str, paths))
    seconds = time.perf_counter() - start
    directions = [
        np.array([(k, *map(int, link.split("-"))) for k, line in enumerate(lines) for link in line.split()])
        for lines in (path.read_text().split("\n") for path in paths)
    ]
    return seconds, adopted(OutsideLinks(bitext, directions), AlignerSettings())


def _align_files(first, second, target):
    save_links(align(first, second), target)


def bench_errors(bench):
    for name in GOLD_SETS:
        bitext, gold = gold_set(bench.need("data"), name)
        rate = partial(error_rate, computed(bitext, AlignerSettings()), gold)
        note = f"{rate(held_out=False):.3f} on the half that the constants were chosen on"
        bench.report(f"{name}: error rate, held-out half", rate(held_out=True), at_most=MOST_ERRORS[name], note=note)


def bench_eflomal(bench):
    if not find_spec("eflomal"):
        raise Skipped("needs eflomal")
    for name, bibles in GOLD_SETS.items():
        bitext, gold = gold_set(bench.need("data"), name)
        theirs, alignment = _eflomal(bitext, bench.scratch)
        bench.report(f"{name}: eflomal's error rate, held-out half", error_rate(alignment, gold, held_out=True))
        files = [bench.need("data") / "bibles" / f"{each}.txt.xz" for each in bibles]
        cases = {
            "words to links": partial(computed, bitext, AlignerSettings()),
            "packed files to a file of links": partial(_align_files, *files, bench.scratch / "links"),
        }
        for title, work in cases.items():
            ours = best_time(work)
            note = f"{ours:.2f} s against {theirs:.1f} s"
            bench.report(f"{name}: {title}, against eflomal", theirs / ours, "×", at_least=20, note=note)


def bench_growth(bench):
    """Every eighth verse of two whole Bibles, against all."""
    sources, costs = sorted((bench.need("data") / "bibles" / "full").iterdir()), []
    texts = [lzma.decompress(path.read_bytes()).decode().splitlines() for path in sources]
    for step in (8, 1):
        wanted, paths = {line.split()[0] for line in texts[0][::step]}, [bench.scratch / name for name in "ab"]
        for path, lines in zip(paths, texts, strict=True):
            path.write_text("\n".join(line for line in lines if line.split()[0] in wanted), "utf-8")
        seconds = best_time(partial(_align_files, *paths, bench.scratch / "links"))
        costs.append(seconds / sum(path.stat().st_size for path in paths))
        bench.report(f"{len(wanted):,} verses", seconds, "s")
    bench.report("time for each byte, whole Bibles against an eighth", costs[1] / costs[0], "×", at_most=1.2)


def _compare(folder, target):
    with tempfile.TemporaryDirectory() as home:
        run = partial(run_process, *CLANSQT, "compare", folder, "-o", target, env={"CLANSQT_HOME": home})
        return run(), run()


def bench_bibles(bench):
    target = bench.scratch / "bibles.csv"
    cold, cached = _compare(bench.need("data") / "bibles", target)
    bench.report("all pairs of the Bibles", cold.seconds, "s", note=f"{cached.seconds:.1f} s from the cache")
    bench.report("  peak memory", cold.megabytes, "MB", at_most=2000)
    (_, *names), *rows = csv.reader(target.read_text("utf-8-sig").splitlines())
    values = {(row[0], name): float(cell or 0) for row in rows for name, cell in zip(names, row[1:], strict=True)}

    def closest_language(name):
        others = [other for other in names if other.split("-")[0] != name.split("-")[0]]
        return max(others, key=lambda other: values[name, other])

    for one, other in PAPERS_PAIRS:
        mutual = closest_language(one) == other and closest_language(other) == one
        bench.report(f"{one}–{other}", values[one, other], note="each other's closest" if mutual else "not found")


def bench_sweep(bench):
    for title, sizes in {"verses": ((3, 10_000), (3, 100_000)), "pairs": ((10, 1000), (31, 1000))}.items():
        runs = []
        for texts, verses in sizes:
            folder = Path(tempfile.mkdtemp(dir=bench.scratch))
            write_translations(folder, texts, verses, vocabulary=20_000, longest=40)
            runs.append(_compare(folder, bench.scratch / "values.csv")[0])
        note = (
            f"{runs[1].megabytes:.0f} MB; {runs[0].seconds:.1f} s at a tenth: {runs[1].seconds / runs[0].seconds:.0f}×"
        )
        bench.report(f"more {title}: {texts} texts of {verses:,} verses", runs[1].seconds, "s", note=note)
