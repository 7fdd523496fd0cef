"""Write a neighbour-joining tree as Newick."""

import argparse

from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.model.views import TreeSettings
from clansqt.workflows.phylogenies import NEWICK_SUFFIXES, checked_output, save_tree
from clansqt.workflows.views import with_view


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the tree, as .nwk")
    parser.add_argument("--outgroup", metavar="NAME", help=TreeSettings.options()["outgroup"].help)
    parser.add_argument("--bootstrap", type=int, metavar="N", help="support from N draws of the meanings or features")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the seed of those draws")
    add_input(parser)


def run(arguments: argparse.Namespace) -> None:
    document = read_input(arguments)
    path = checked_output(document, arguments.output, NEWICK_SUFFIXES)
    if arguments.outgroup is not None:
        document = with_view(document, "tree", outgroup=arguments.outgroup)
    if arguments.bootstrap is not None:
        from clansqt.workflows.bootstrap import with_support

        document = with_support(document, arguments.bootstrap, arguments.seed)
    print_notes(save_tree(document, path))
