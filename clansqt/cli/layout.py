"""Settle a map with the file's settings, or run classic rounds, and save it."""

import argparse
import sys
from pathlib import Path

from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces
from clansqt.workflows.layout import complete, scattered, start_run, with_layout
from clansqt.workflows.saving import save
from clansqt.workflows.stability import with_stability


def configure(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write")
    parser.add_argument("--seed", type=int, metavar="N", help="restart from random positions")
    parser.add_argument("--rounds", type=int, metavar="N", help="run this many classic rounds instead")
    parser.add_argument(
        "--stability",
        type=int,
        metavar="N",
        help="also settle from N other seeds, and colour each point by how constant its neighbours are",
    )
    add_flags(parser.add_argument_group("edges"), EdgeRule)
    add_flags(parser.add_argument_group("forces"), Forces)


def run(arguments: argparse.Namespace) -> None:
    options = given(arguments, EdgeRule) | given(arguments, Forces)
    document = with_layout(read_input(arguments), **options)
    if arguments.seed is not None:
        # A restart resets the temperature, which a flag may set.
        document = with_layout(scattered(document, arguments.seed), **options)
    classic = arguments.rounds is not None
    layout = complete(start_run(document, classic=classic, rounds=arguments.rounds))
    document = layout.applied_to(document)
    if not classic and not layout.balanced:
        print(f"clansqt: {layout.status}", file=sys.stderr)
    del layout
    if arguments.stability is not None:
        document = with_stability(document, arguments.stability)
    print_notes(save(document, arguments.output))
