"""The protein search beside BLAST+, DIAMOND and MMseqs2, and what surrounds it."""

import shutil
import time

import numpy as np

from clansqt.core.progress import core_count
from clansqt.formats.files import gather
from clansqt.formats.graphml import write_graphml
from clansqt.formats.item_table import write_item_table
from clansqt.formats.proteins import READERS
from clansqt.formats.proteins.fasta import read_sequences, write_fasta
from clansqt.measures.search.pairs import searched_pairs
from clansqt.measures.search.settings import PROGRAMS, SearchSettings
from clansqt.model.recipe import ReadOptions
from clansqt.workflows import grouping
from clansqt.workflows.extending import extended
from clansqt.workflows.opening import open_document
from clansqt.workflows.taxonomy import grouped_by_taxonomy
from tests.benchmarks.harness import CLANSQT, Skipped, best_time, run_process
from tests.benchmarks.networks import network
from tests.support.proteins import fasta_file, protein_families, taxdump

CUTOFF = 1e-4


def need(program):
    if not shutil.which(program):
        raise Skipped(f"needs {program}")


def timed_search(sequences, program):
    start = time.perf_counter()
    pairs = searched_pairs(sequences, SearchSettings(program=program))
    return time.perf_counter() - start, pairs


def keys(pairs, cutoff=CUTOFF):
    kept = pairs.values <= cutoff
    return pairs.first[kept].astype(np.int64) * pairs.size + pairs.second[kept]


def report_agreement(bench, name, ours, theirs, at_least=None):
    for what, share, target in (
        ("blastp's pairs at 1e-4 that pass 1e-4 here", np.isin(keys(theirs), keys(ours)).mean(), at_least),
        ("blastp's pairs at 1e-4 that are stored", np.isin(keys(theirs), keys(ours, 1)).mean(), at_least),
        ("pairs at 1e-4 that blastp has not at 1", 1 - np.isin(keys(ours), keys(theirs, 1)).mean(), None),
    ):
        bench.report(f"{name}: {what}", 100 * share, "%", at_least=target)


def bench_cereblon(bench):
    """blastp runs as one process a core, which is quicker than its own threads."""
    need("blastp")
    path = bench.need("data") / "clans" / "Cereblon_829_seq.fasta"
    sequences = open_document(path).sequences
    their_seconds, theirs = timed_search(sequences, "blastp")
    seconds, ours = min((timed_search(sequences, "built-in") for _ in range(3)), key=lambda run: run[0])
    whole = min(run_process(*CLANSQT, "compare", path, "-o", bench.scratch / "out.clans").seconds for _ in range(2))
    for what, took in ("search", seconds), ("whole process, FASTA to .clans", whole):
        note = f"{took:.2f} s against {their_seconds:.1f} s, {core_count()} cores"
        bench.report(f"{what}, against blastp", their_seconds / took, "×", at_least=4, note=note)
    report_agreement(bench, "Cereblon", ours, theirs, at_least=99)
    for program in filter(shutil.which, ("diamond", "mmseqs")):
        took, found = timed_search(sequences, program)
        note = f"{took:.1f} s; it finds {np.isin(keys(theirs), keys(found)).mean():.1%} of blastp's pairs"
        bench.report(f"search, against {PROGRAMS[program]}", took / seconds, "×", note=note)


def bench_other_families(bench):
    need("blastp")
    for name, file, step in (
        ("propellers", "propellers_ecod_F70.clans", 1),
        ("GXXG, every 5th", "GXXG_2000_seq.fasta", 5),
        ("coiled coils, every 4th", "hendecads_10R_0MM_seq.clans", 4),
    ):
        sequences = open_document(bench.need("data") / "clans" / file).sequences[::step]
        report_agreement(bench, name, *(timed_search(sequences, program)[1] for program in ("built-in", "blastp")))


def bench_growth(bench):
    """Simulated families of 50, about 300 residues long, from close relatives to the limit of detection."""
    timed_search(protein_families()[1], "built-in")
    for count in 1000, 10_000:
        _, sequences = protein_families(count // 50, 50, 300, change=(0.3, 1))
        for program in ("built-in", *filter(shutil.which, ("diamond", "mmseqs"))):
            seconds, pairs = timed_search(sequences, program)
            true = (pairs.first // 50 == pairs.second // 50)[pairs.values <= CUTOFF]
            note = f"{true.sum():,} true and {(~true).sum():,} false pairs at 1e-4"
            bench.report(f"{count:,} sequences, {PROGRAMS[program]}", seconds, "s", note=note)


def _features(folder, size):
    """Each with `size` items and 50 pairs an item. The taxonomy has 25 taxa an item."""
    folder.mkdir(exist_ok=True)
    names = tuple(f"WP_{row}.1 protein [Genus{row % 997} species{row}]" for row in range(size))
    document = network("families", size, 50 * size).changed(names=names, sequences=("MKVLAAGIWE" * 30,) * size)
    write_fasta(document, folder / "all.fasta")
    pairs, line = document.pairs, "WP_{}.1\tWP_{}.1\t45.5\t80\t40\t1\t1\t80\t3\t82\t{:.2e}\t70\n"
    rows = (column.tolist() for column in (pairs.first, pairs.second, pairs.values))
    (folder / "hits.m8").write_text("".join(map(line.format, *rows)))
    (folder / "clusters.tsv").write_text("".join(f"WP_{row - row % 9}.1\tWP_{row}.1\n" for row in range(size)))
    phyla = [(1, 1, "no rank", "root"), *((taxon, 1, "phylum", f"Phylum{taxon}") for taxon in range(2, 50))]
    species = [(50 + row, 2 + row % 48, "species", f"Genus{row % 997} species{row}") for row in range(25 * size)]
    taxdump(folder / "dump", phyla + species, ())
    old_names, old = protein_families(size // 2500, 50, 300)
    searched = open_document(fasta_file(folder / "old.fa", old_names[10:], old[10:]))
    added = fasta_file(folder / "new.fa", old_names[:10], old[:10])
    return {
        "read FASTA": lambda: read_sequences(gather([folder / "all.fasta"])),
        "read hits with their FASTA": lambda: READERS[0].read(
            tuple(gather([folder / "hits.m8", folder / "all.fasta"])), ReadOptions()
        ),
        "groups from a pattern": lambda: grouping.grouped_by_pattern(document, r"\[(\w+)"),
        "groups from clusters": lambda: grouping.grouped_by_clusters(document, folder / "clusters.tsv"),
        "groups from the taxonomy": lambda: grouped_by_taxonomy(document, folder / "dump"),
        "write FASTA": lambda: write_fasta(document, folder / "out.fasta"),
        "write the item table": lambda: write_item_table(document, folder / "out.csv"),
        "write GraphML": lambda: write_graphml(document, folder / "out.graphml"),
        "add 10 sequences to a map of a 50th as many": lambda: extended(searched, [added]),
    }


def bench_sweep(bench):
    usual, large = (_features(bench.scratch / f"proteins-{size}", size) for size in (10_000, 100_000))
    for name, work in usual.items():
        small, seconds = best_time(work, 2), best_time(large[name], 1)
        bench.report(f"{name}, 100,000 items", seconds, "s", note=f"{seconds / small:.1f}× the {small:.3f} s of 10,000")
