"""Test whether items are closer within their groups than shuffled group labels would have them."""

import argparse

import orjson

from clansqt.analysis.separation import separation_notes, separation_of
from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.model.views import SeparationSettings
from clansqt.workflows.views import with_view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    add_flags(parser, SeparationSettings)
    add_input(parser)


def run(arguments: argparse.Namespace) -> None:
    document = with_view(read_input(arguments), "separation", **given(arguments, SeparationSettings))
    test = separation_of(document)
    print_notes(separation_notes(document))
    if arguments.json:
        figures = {name: value for name, value in vars(test).items() if name != "shuffled"}
        print(orjson.dumps(figures | {"shuffles": len(test.shuffled)}).decode())
    else:
        print(f"{document.groups.name}: {test.summary}")
        print(f"Mean distance within groups {test.within:.6g}, between groups {test.between:.6g}")
