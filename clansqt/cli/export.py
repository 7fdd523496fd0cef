"""Write a picture of a view (.png, .jpg, .tiff, .svg, .pdf), or the data in another format."""

import argparse
from dataclasses import replace
from pathlib import Path

from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.core.errors import UserError
from clansqt.model.figure import Figure
from clansqt.model.views import VIEW_NAMES
from clansqt.workflows.figures import export_figure, picture_kind


def configure(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write")
