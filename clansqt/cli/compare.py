"""Turn raw data into pair values, or pair values into another format."""

import argparse
from typing import Any

from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, recipe_from
from clansqt.core.settings import Settings
from clansqt.measures.distributed import on_cluster
from clansqt.measures.registry import MODULES, measure_named
from clansqt.workflows.saving import save_comparison


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help=".clans (a map), .csv (a square matrix), .tsv (an edge list), .phy or .nex (distances)",
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="compute alignments and searches on this Dask scheduler")
    add_input(parser)
    for settings, names in _measures_by_settings().items():
        add_flags(parser.add_argument_group(f"--measure {' | '.join(names)}"), settings)


def run(arguments: argparse.Namespace) -> None:
    options: dict[str, Any] = {}
    for settings in _measures_by_settings():
        options |= given(arguments, settings)
    with on_cluster(arguments.scheduler):
        print_notes(save_comparison(recipe_from(arguments, **options), arguments.output, arguments.group_by))


def _measures_by_settings() -> dict[type[Settings], list[str]]:
    sharing: dict[type[Settings], list[str]] = {}
    for name in MODULES:
        sharing.setdefault(measure_named(name).settings, []).append(name)
    return sharing
