"""Write the symmetrised word links of two texts, a verse a line: GEN.1.3 0-0 1-2, with A's word first."""

import argparse

from clansqt.cli.flags import add_flags, given
from clansqt.cli.inputs import print_notes
from clansqt.formats.outputs import check_not_input
from clansqt.measures.alignment.settings import AlignerSettings
from clansqt.model.recipe import Note


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="A", help="a verse file, Bible-corpus XML or line-parallel text")
    parser.add_argument("second", metavar="B", help="its translation")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the file to write")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument(
        "--links",
        nargs="+",
        default=[],
        metavar="FILE",
        help="take the links from GIZA++ A3.final or Pharaoh files, one for each direction",
    )
    instead.add_argument(
        "--words", action="store_true", help="write the shared verses as `A ||| B`, for another aligner"
    )
    add_flags(parser, AlignerSettings)


def run(arguments: argparse.Namespace) -> None:
    from clansqt.measures.alignment.pair import FEW_VERSES
    from clansqt.workflows.aligning import align, save_links, save_words

    check_not_input(arguments.output, [arguments.first, arguments.second, *arguments.links])
    if arguments.words:
        save_words(arguments.first, arguments.second, arguments.output)
        return
    alignment = align(arguments.first, arguments.second, arguments.links, **given(arguments, AlignerSettings))
    save_links(alignment, arguments.output)
    if len(alignment.bitext.ids) < FEW_VERSES and not arguments.links:
        print_notes([Note(f"The texts share fewer than {FEW_VERSES} verses to learn from, so links are unreliable.")])
    if alignment.overlong:
        print_notes([Note("Verses with too many words were skipped.", tuple(alignment.overlong))])
