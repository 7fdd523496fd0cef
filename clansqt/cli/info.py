"""Summarise a map, or the map that some data gives."""

import argparse
import json

from clansqt.cli.inputs import add_input, read_input
from clansqt.workflows.summary import summary


def configure(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> None:
    facts = summary(read_input(arguments))
    if arguments.json:
        print(json.dumps(facts))
        return
    for name, value in facts.items():
        if value is not None and value != []:
            text = ", ".join(value) if isinstance(value, list) else value
            print(f"{name.replace('_', ' ').capitalize() + ':':<13}{text}")
