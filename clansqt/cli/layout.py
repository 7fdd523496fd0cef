"""Settle a map with the file's settings, or run classic rounds, and save it."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.model.edges import EdgeRule
from clansqt.model.forces import Forces
from clansqt.workflows.layout import complete, scattered, start_run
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
    document = read_input(arguments)
    rule, forces = given(arguments, EdgeRule), given(arguments, Forces)
    if "cutoff" in rule:
        # Otherwise the file's strongest links would override the cutoff that was asked for.
        rule.setdefault("strongest", 0)
    document = document.changed(rule=replace(document.rule, **rule), forces=replace(document.forces, **forces))
    if arguments.seed is not None:
        document = scattered(document, arguments.seed)
        document = document.changed(forces=replace(document.forces, **forces))
    classic = arguments.rounds is not None
    layout = complete(start_run(document, classic=classic, rounds=arguments.rounds))
    document = layout.applied_to(document)
    if not classic and not layout.balanced:
        print(f"clansqt: {layout.status}", file=sys.stderr)
    del layout
    if arguments.stability is not None:
        document = with_stability(document, arguments.stability)
    print_notes(save(document, arguments.output))
