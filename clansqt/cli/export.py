"""Write a picture of a view (.png, .jpg, .tiff, .svg, .pdf), or the data in another format."""

import argparse
import re
from pathlib import Path

from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.core.errors import UserError
from clansqt.formats.registry import EXTENSIONS
from clansqt.model.arrays import Colour
from clansqt.model.document import Document
from clansqt.model.edges import EdgeRule
from clansqt.model.figure import Figure
from clansqt.model.style import Style
from clansqt.model.views import VIEW_NAMES, VIEW_SETTINGS, VIEW_TITLES
from clansqt.workflows.figures import PICTURE_KINDS, export_figure, picture_kind, required_kind, with_style
from clansqt.workflows.layout import with_layout
from clansqt.workflows.phylogenies import NEWICK_SUFFIXES, save_network, save_tree
from clansqt.workflows.saving import save
from clansqt.workflows.views import notes_of, with_view


def configure(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write")
    parser.add_argument("--view", choices=VIEW_NAMES, default="map", help="the view to draw; by default the map")
    parser.add_argument(
        "--items",
        action="store_true",
        help="write a .csv or .tsv table of the items, with their coordinates, groups and attributes",
    )
    parser.add_argument(
        "--fasta-by-group", action="store_true", help="write a FASTA file for each group into the folder OUT"
    )
    add_flags(parser.add_argument_group("figure"), Figure)
    appearance = parser.add_argument_group("appearance")
    for name, option in Style.options().items():
        if option.control == "colour":
            appearance.add_argument(f"--{name.replace('_', '-')}", type=_colour, metavar="RRGGBB", help=option.help)
    add_flags(appearance, Style)
    add_flags(parser.add_argument_group("edges"), EdgeRule)
    for view, settings in VIEW_SETTINGS.items():
        group = parser.add_argument_group(f"--view {view}")
        add_flags(group, settings)
        if view == "tree":
            group.add_argument(
                "--bootstrap", type=int, metavar="N", help="support from N draws of the meanings or features, by --seed"
            )


def run(arguments: argparse.Namespace) -> None:
    if arguments.view == "map" and arguments.output.suffix.lower() in NEWICK_SUFFIXES:
        arguments.view = "tree"
    path, view, figure = arguments.output, arguments.view, given(arguments, Figure)
    _check_flags(arguments)
    document = _adjusted(read_input(arguments), arguments)
    if arguments.items:
        from clansqt.formats.item_table import write_item_table

        write_item_table(document, path)
    elif arguments.fasta_by_group:
        from clansqt.formats.proteins.fasta import write_fasta_by_group

        write_fasta_by_group(document, path)
    elif picture_kind(path):
        print_notes(export_figure(document, path, view, **figure))
        print_notes(note for note in notes_of(document, view) if note.items)
    elif view == "map":
        print_notes(save(document, path))
    else:
        print_notes({"tree": save_tree, "network": save_network}[view](document, path))


def _check_flags(arguments: argparse.Namespace) -> None:
    """Before the input is read, which may take long."""
    path, view = arguments.output, arguments.view
    if arguments.bootstrap is not None and view != "tree":
        raise UserError("Bootstrap support belongs to the tree. Add --view tree.")
    for other, settings in VIEW_SETTINGS.items():
        names = given(arguments, settings).keys() - (["seed"] if arguments.bootstrap else [])
        if other != view and names:
            label = settings.options()[min(names)].label
            raise UserError(f"“{label}” is an option of the view “{VIEW_TITLES[other]}”. Add --view {other}.")
    if picture_kind(path) or given(arguments, Figure) or view not in ("map", "tree", "network"):
        required_kind(path, Figure(**given(arguments, Figure)))
    elif view == "map" and not (arguments.items or arguments.fasta_by_group) and path.suffix.lower() not in EXTENSIONS:
        known = ", ".join([*PICTURE_KINDS, *EXTENSIONS])
        raise UserError(f"The extension chooses the format. Use one of {known}.", path)


def _adjusted(document: Document, arguments: argparse.Namespace) -> Document:
    document = with_style(with_layout(document, **given(arguments, EdgeRule)), **given(arguments, Style))
    if arguments.view == "map":
        return document
    document = with_view(document, arguments.view, **given(arguments, VIEW_SETTINGS[arguments.view]))
    if arguments.bootstrap is None:
        return document
    from clansqt.workflows.bootstrap import with_support

    return with_support(document, arguments.bootstrap, arguments.seed or 0)


def _colour(text: str) -> Colour:
    if not re.fullmatch("#?([0-9a-fA-F]{2}){3,4}", text):
        raise argparse.ArgumentTypeError(f"“{text}” is not a colour such as 1b6fd1")
    red, green, blue, opacity, *_ = bytes.fromhex(text.removeprefix("#") + "ff")
    return red, green, blue, opacity
