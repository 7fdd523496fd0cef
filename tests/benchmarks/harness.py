"""What the benchmarks share.

An *area* is a module in this folder. Its functions named `bench_<case>` take a `Bench`:

    def bench_reading(bench):
        ours, theirs = best_time(read), best_time(read_with_numpy)
        bench.report("reading, against numpy", theirs / ours, "×", at_least=10, note=f"{ours:.2f} s")
"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

CLANSQT = (sys.executable, "-m", "clansqt")

# A process inherits its parent's peak memory as its own, so a small one starts and watches it.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start
with open(sys.argv[1], "w") as record:
    print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=record)
sys.exit(status)
"""


class Skipped(Exception):
    """Ends a case that lacks a peer or data."""


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float
    """Peak resident memory."""
    output: str


def run_process(*command, cwd=None, env=None):
    """Time a whole process, which must succeed. `env` adds to the environment."""
    with tempfile.NamedTemporaryFile("r") as record:
        done = subprocess.run(
            [sys.executable, "-S", "-c", _WATCHER, record.name, *map(str, command)],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stdout}")
        seconds, peak = map(float, record.read().split())
    return Process(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, done.stdout)


def best_time(work, repeats=3):
    """The shortest of some timed calls, in seconds. Take two or more if the first may load kernels."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


@dataclass
class Bench:
    scratch: Path
    """A folder for generated files. With `--scratch` they are kept from run to run."""
    files: list[Path]
    """The real maps given with `--files`."""
    locations: dict[str, Path | None]
    missed: list[str] = field(default_factory=list)

    def need(self, option):
        """The path given for "data", "java_clans", "clans2" or "clans2_python"; skips the case without it."""
        if not (path := self.locations[option]):
            raise Skipped(f"needs --{option.replace('_', '-')}")
        return path.absolute()

    def network_file(self, shape, nodes, edges=None, *, dims=3):
        """A generated network, saved as a .clans file that all three programs open."""
        from clansqt.formats.clans.writing import write_clans
        from tests.benchmarks.networks import network

        path = self.scratch / f"{shape}-{nodes}-{edges or 'complete'}-{dims}d.clans"
        if not path.exists():
            write_clans(network(shape, nodes, edges, dims=dims).changed(attributes=()), path)
        return path

    def report(self, what, value, unit="", *, at_least=None, at_most=None, note=""):
        """Print one figure, beside its target if it has one."""
        verdict = ""
        if at_least is not None or at_most is not None:
            met = value >= at_least if at_most is None else value <= at_most
            target = f"≥ {at_least:g}" if at_most is None else f"≤ {at_most:g}"
            verdict = f"{target} {'met' if met else 'MISSED'}"
            if not met:
                self.missed.append(what)
        figure = f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        print(f"  {what:<60} {figure:>10} {unit:<5} {verdict:<15} {note}".rstrip(), flush=True)
