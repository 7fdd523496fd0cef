"""Run the benchmarks, and print each figure beside its target. Exits with 1 if a target is missed."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

from tests.benchmarks.harness import Bench, Skipped

LOCATIONS = {
    "data": ("CLANSQT_DATA", "the folder of public data"),
    "java_clans": ("CLANSQT_JAVA_CLANS", "Java CLANS's jar"),
    "clans2": ("CLANSQT_CLANS2", "a checkout of CLANS 2"),
    "clans2_python": ("CLANSQT_CLANS2_PYTHON", "a Python that has CLANS 2's dependencies"),
}
AREAS = sorted(path.stem for path in Path(__file__).parent.glob("[a-z]*.py") if b"\ndef bench_" in path.read_bytes())


def parser():
    parser = argparse.ArgumentParser("python -m tests.benchmarks", description=__doc__)
    parser.add_argument("chosen", nargs="*", metavar="AREA[:CASE]", help=f"default: all of {', '.join(AREAS)}")
    parser.add_argument("--list", action="store_true", help="only name the cases")
    parser.add_argument("--files", nargs="+", type=Path, default=[], help="real maps to measure too")
    parser.add_argument("--scratch", type=Path, help="keep generated files in this folder, and reuse them")
    for name, (variable, meaning) in LOCATIONS.items():
        flag, default = "--" + name.replace("_", "-"), os.environ.get(variable) or None
        parser.add_argument(flag, type=Path, default=default, help=f"{meaning} (default: ${variable})")
    return parser


def cases(chosen):
    for choice in chosen or AREAS:
        area, _, wanted = choice.partition(":")
        members = vars(import_module(f"tests.benchmarks.{area}")) if area in AREAS else {}
        found = [name for name in members if name.startswith("bench_") and wanted in ("", name[6:])]
        if not found:
            raise SystemExit(f"There is no benchmark {choice}; see --list.")
        yield from ((f"{area}:{name[6:]}", members[name]) for name in found)


def main():
    arguments = parser().parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (arguments.scratch or Path(temporary)).absolute()
        scratch.mkdir(parents=True, exist_ok=True)
        bench = Bench(scratch, arguments.files, {name: getattr(arguments, name) for name in LOCATIONS})
        for name, case in cases(arguments.chosen):
            print(name, flush=True)
            try:
                if not arguments.list:
                    case(bench)
            except Skipped as reason:
                print(f"  skipped: {reason}")
    if bench.missed:
        raise SystemExit(f"Missed: {'; '.join(bench.missed)}")


main()
