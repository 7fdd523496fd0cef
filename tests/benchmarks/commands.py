"""Every command as a whole process, at a usual size and at ten times that."""

import tempfile

import numpy as np
from scipy.spatial.distance import pdist

import clansqt
from tests.benchmarks.harness import CLANSQT, run_process
from tests.benchmarks.networks import network
from tests.support.parallel_texts import write_translations
from tests.support.proteins import fasta_file, protein_families

COMMANDS = (
    "info map.clans",
    "layout map.clans -o out.clans --seed 7",
    "layout map.clans -o out.clans --stability 3",
    "-load map.clans -saveto out.clans -dorounds 100",
    "cluster map.clans -o out.clans",
    "group map.clans -o out.clans --pattern node(..)",
    "export map.clans -o out.png",
    "export map.clans -o out.pdf",
    "export map.clans -o out.graphml",
    "compare matrix.csv -o out.clans",
    "compare proteins.fasta -o out.clans",
    "tree matrix.clans -o out.nwk",
    "network matrix.clans -o out.nex",
    "separation matrix.clans",
    "export matrix.clans -o out.svg --view scaling",
    "export matrix.clans -o out.png --view matrix",
    "align texts/text0.txt texts/text1.txt -o out.links",
)


def write_inputs(folder, scale):
    """Edges, matrix cells, protein pairs and verses all grow by `scale`."""
    folder.mkdir(exist_ok=True)
    clansqt.save(clansqt.settle(network("families", 3000 * scale, 45_000 * scale, seed=77)), folder / "map.clans")
    random, size = np.random.default_rng(77), round(200 * scale**0.5)
    kinds = random.integers(9, size=size)
    points = random.normal(size=(9, 12))[kinds] + random.normal(scale=0.5, size=(size, 12))
    matrix = clansqt.from_matrix([f"item {row}" for row in range(size)], pdist(points))
    for name in ("matrix.clans", "matrix.csv"):
        clansqt.save(clansqt.grouped_by(clansqt.with_column(matrix, "Kind", kinds), "Kind"), folder / name)
    fasta_file(folder / "proteins.fasta", *protein_families(round(30 * scale**0.5), 20, 250, seed=77))
    write_translations(folder / "texts", 2, 3000 * scale, vocabulary=5000, longest=30)
    return folder


def bench_sweep(bench):
    usual, tenfold = (write_inputs(bench.scratch / f"commands-{scale}", scale) for scale in (1, 10))

    def run(command, folder):
        # A home of its own, so that no alignment is found in the cache.
        with tempfile.TemporaryDirectory() as home:
            return run_process(*CLANSQT, *command.split(), cwd=folder, env={"CLANSQT_HOME": home})

    for command in COMMANDS:
        run(command, usual)
        small, large = run(command, usual), run(command, tenfold)
        note = f"ten times as much: {large.seconds:.2f} s, {large.megabytes:.0f} MB"
        bench.report(f"clansqt {command}", small.seconds, "s", note=note)
