"""Save a map with a new set of groups. Names that did not match are listed."""

import argparse
from pathlib import Path

from clansqt.cli.inputs import add_input, print_notes, read_input
from clansqt.core.errors import UserError
from clansqt.formats.outputs import check_not_input
from clansqt.model.document import Document
from clansqt.workflows import grouping
from clansqt.workflows.saving import save
from clansqt.workflows.taxonomy import DEFAULT_RANK, RANKS, grouped_by_taxonomy

_NEEDS = {"ranges": "column", "rank": "taxdump", "organisms": "taxdump"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_input(parser)
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="OUT", help="the file to write")
    groups = parser.add_argument_group("groups from")
    add = groups.add_mutually_exclusive_group(required=True).add_argument
    add("--column", metavar="NAME", help="an attribute of the map or of --attributes")
    add("--pattern", metavar="REGEX", help="what this regular expression captures in each name")
    add("--clusters", metavar="FILE", help="a .clstr file of CD-HIT, or a cluster table of MMseqs2")
    add("--like", metavar="MAP", help="another map's groups")
    add("--taxdump", metavar="PATH", help="NCBI's taxdump.tar.gz, or its folder")
    add = groups.add_argument
    add("--ranges", type=int, metavar="N", help="divide a column of numbers into this many ranges")
    add("--rank", choices=RANKS, help=f"the taxonomic rank; by default {DEFAULT_RANK}")
    add("--organisms", metavar="COLUMN", help="take organisms or taxon ids from this column, not from the names")


def run(arguments: argparse.Namespace) -> None:
    for flag, needed in _NEEDS.items():
        if getattr(arguments, flag) is not None and getattr(arguments, needed) is None:
            raise UserError(f"--{flag} needs --{needed}.")
    check_not_input(arguments.output, filter(None, (arguments.clusters, arguments.like, arguments.taxdump)))
    document, notes = _grouped(read_input(arguments), arguments)
    print_notes((*notes, *save(document, arguments.output)))
    print(grouping.summary_of(document))


def _grouped(document: Document, arguments: argparse.Namespace) -> grouping.Grouping:
    if arguments.column is not None:
        return grouping.grouped_by_column(document, arguments.column, arguments.ranges or 0)
    if arguments.pattern is not None:
        return grouping.grouped_by_pattern(document, arguments.pattern)
    if arguments.clusters is not None:
        return grouping.grouped_by_clusters(document, arguments.clusters)
    if arguments.like is not None:
        return grouping.grouped_like(document, arguments.like)
    return grouped_by_taxonomy(document, arguments.taxdump, arguments.rank or DEFAULT_RANK, arguments.organisms)
