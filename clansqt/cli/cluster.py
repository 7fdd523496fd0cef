"""Find clusters in a map's edges, and save it with them as a new set of groups."""

import argparse
import sys
from pathlib import Path

from clansqt.analysis.clusters.settings import METHOD_OF, ClusterSettings
from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.core.errors import UserError
from clansqt.model.edges import EdgeRule
from clansqt.workflows.clusters import summary_of, with_clusters
from clansqt.workflows.layout import with_layout
from clansqt.workflows.saving import save


def configure(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write")
    add_flags(parser.add_argument_group("clusters"), ClusterSettings)
    add_flags(parser.add_argument_group("edges"), EdgeRule)


def run(arguments: argparse.Namespace) -> None:
    options = given(arguments, ClusterSettings)
    settings = ClusterSettings(**options)
    for name in options:
        if METHOD_OF.get(name, settings.method) != settings.method:
            raise UserError(f"--{name.replace('_', '-')} needs --method {METHOD_OF[name]}.")
    document = with_clusters(with_layout(read_input(arguments), **given(arguments, EdgeRule)), settings)
    print_notes(save(document, arguments.output))
    print(f"clansqt: {summary_of(document)}", file=sys.stderr)
