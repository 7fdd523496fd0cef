"""IN and the flags that every command takes with it."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from clansqt.formats.outputs import check_not_source
from clansqt.formats.tabular.arrangements import ARRANGEMENTS
from clansqt.model.document import Document
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note, ReadOptions, Recipe
from clansqt.workflows.opening import make_recipe, open_recipe


def add_input(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", nargs="+", metavar="IN", help="a map, data files or a folder")
    add = parser.add_argument_group("input").add_argument
    several: dict[str, Any] = {"action": "append", "default": []}
    add(
        "--attributes",
        metavar="TABLE",
        help="a table about the items, joined by name or file name",
        **several,
    )
    add("--group-by", metavar="COLUMN", help="make the groups from this column")
    add(
        "--where",
        metavar="COLUMN=VALUE",
        type=_assignment,
        help="take only these items; repeat it for more values or columns",
        **several,
    )
    add("--values", choices=list(map(str, Kind)), help="what the numbers are, where the file does not say")
    add("--measure", metavar="NAME", help="how raw data is compared; by default the measure that fits it")

    add = parser.add_argument_group("input that is not recognised as meant").add_argument
    add("--data-set", metavar="FILE", help="which of a folder's data sets, by its first file")
    add("--read-as", metavar="FORMAT", help="the input's format, such as phylip or table")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--arrangement", choices=ARRANGEMENTS, help="what a table holds")
    add("--languages-in", choices=("rows", "columns"), help="which way a wide table runs")
    add("--role", metavar="COLUMN=ROLE", type=_assignment, help="what a table's column is for", **several)


def recipe_from(arguments: argparse.Namespace, **options: Any) -> Recipe:
    """`options` are the measure's settings."""
    reading = ReadOptions(
        reader=arguments.read_as,
        data_set=arguments.data_set,
        sheet=arguments.sheet,
        arrangement=arguments.arrangement,
        transposed=arguments.languages_in and arguments.languages_in == "columns",
        roles=dict(arguments.role),
    )
    return make_recipe(
        arguments.input,
        measure=arguments.measure,
        where=arguments.where,
        attributes=arguments.attributes,
        values=arguments.values,
        reading=reading,
        **options,
    )


def read_input(arguments: argparse.Namespace) -> Document:
    recipe, output = recipe_from(arguments), getattr(arguments, "output", None)
    # Only a map may be saved over itself.
    if output and Path(output).suffix.lower() != ".clans":
        check_not_source(output, recipe)
    opened = open_recipe(recipe, arguments.group_by)
    print_notes(opened.remarks)
    # What was set aside is only in the old file.
    if output and opened.source.reading.set_aside:
        check_not_source(output, recipe)
    return opened.document


def print_notes(notes: Iterable[Note]) -> None:
    for note in notes:
        print(f"clansqt: note: {note.brief()}", file=sys.stderr)


def _assignment(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"“{text}” needs an = between the column and its value")
    return column, value
