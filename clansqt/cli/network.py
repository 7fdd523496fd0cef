"""Write a NeighborNet as NEXUS, with the SPLITS block that SplitsTree reads."""

import argparse

from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.workflows.phylogenies import save_network


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the splits, as .nex")
    add_input(parser)


def run(arguments: argparse.Namespace) -> None:
    print_notes(save_network(read_input(arguments), arguments.output))
