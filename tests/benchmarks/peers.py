"""Headless runs of the programs that clansqt is compared with."""

import shutil

from tests.benchmarks.harness import Skipped, run_process


def java_clans(bench, source, target, rounds):
    """Load, run at least one round, and save. One thread, since more are slower."""
    target.unlink(missing_ok=True)
    process = run_process(
        *("java", "-jar", bench.need("java_clans"), "-nographics", "t", "-cpu", 1, "-pval", -1),
        *("-load", source, "-dorounds", rounds, "-saveto", target),
        cwd=bench.scratch,
    )
    # It exits with 0 whatever went wrong.
    if not target.exists() or target.stat().st_size < 1000:
        raise RuntimeError(f"Java CLANS saved no map:\n{process.output}")
    return process


def clans2(bench, source, target, rounds):
    (bench.scratch / "clans" / "input_example").mkdir(parents=True, exist_ok=True)
    return run_process(
        *(bench.need("clans2_python"), "-m", "clans", "-nogui"),
        *("-load", source, "-dorounds", rounds, "-saveto", target),
        cwd=bench.scratch,
        env={"PYTHONPATH": str(bench.need("clans2"))},
    )


def sfdp(bench, edges):
    """Graphviz's layout of the edges, without routing them. Its output is in the plain format."""
    if not shutil.which("sfdp"):
        raise Skipped("needs Graphviz's sfdp")
    source = bench.scratch / "graph.dot"
    links = "".join(map("{}--{}\n".format, edges.first.tolist(), edges.second.tolist()))
    nodes = " ".join(map(str, range(edges.size)))
    source.write_text(f"graph{{overlap=true splines=none node[shape=point] {nodes}\n{links}}}")
    return run_process("sfdp", "-Tplain", source)
