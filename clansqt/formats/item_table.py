"""A table with a row for each item: its place, its groups and its attributes."""

from os import PathLike
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.atomic import replacing
from clansqt.formats.outputs import check_not_source
from clansqt.formats.tabular.cells import csv_line, text_cell
from clansqt.model.attributes import Attribute
from clansqt.model.camera import Camera
from clansqt.model.document import Document
from clansqt.model.groups import GroupSet
from clansqt.model.names import distinct_names

_DELIMITERS = {".csv": ",", ".tsv": "\t", ".txt": "\t"}
_BLOCK = 10_000


def position_columns(document: Document) -> list[Attribute]:
    """For the items in scope. The view's x and y are the map as it is turned on screen, with y upwards."""
    if (positions := document.shown_positions) is None:
        return []
    right, down, _ = np.array(document.cameras.get("map", Camera()).rotation) @ positions.T
    headings = ("x", "y", "z", "View x", "View y")
    return [Attribute(*each) for each in zip(headings, (*positions.T + 0.0, right, 0.0 - down), strict=True)]


def describing_columns(document: Document) -> list[Attribute]:
    """For the items in scope: a column for each set of groups, then the attributes."""
    attributes = [document.attribute(name) for name in document.attribute_names]
    memberships = [_membership(each, document.size) for each in document.group_sets if each.groups]
    # A set that was made from an attribute would only repeat it.
    by_name = {each.name: each for each in attributes}
    own = [each for each in memberships if each.name not in by_name or by_name[each.name].texts() != each.texts()]
    return [column.take(document.rows) for column in (*own, *attributes)]


def _membership(groups: GroupSet, size: int) -> Attribute:
    labels: list[list[str]] = [[] for _ in range(size)]
    for group in groups.groups:
        for row in group.rows.tolist():
            labels[row].append(group.name)
    return Attribute.of_texts(groups.name, map("; ".join, labels))


def write_item_table(document: Document, path: str | PathLike[str]) -> None:
    path = Path(path)
    delimiter = _DELIMITERS.get(path.suffix.lower())
    if delimiter is None:
        raise UserError("The table of items is written as .csv or .tsv.", path)
    check_not_source(path, document.recipe)
    names = Attribute.of_texts("Name", (document.names[row] for row in document.rows))
    columns = [names, *position_columns(document), *describing_columns(document)]
    headings = distinct_names([column.name for column in columns])
    with replacing(path) as stream:
        # Without the mark, Excel reads the file in the local code page.
        stream.write(csv_line(headings, delimiter).encode("utf-8-sig"))
        for start in range(0, len(document.rows), _BLOCK):
            report("Writing the table", start, len(document.rows))
            cells = (_cells(Attribute("", each.values[start : start + _BLOCK]), delimiter) for each in columns)
            stream.writelines(f"{delimiter.join(row)}\n".encode() for row in zip(*cells, strict=True))


def _cells(column: Attribute, delimiter: str) -> list[str]:
    texts = column.texts()
    if column.is_numeric:
        return texts
    safe = {text: text_cell(text, delimiter) for text in set(texts)}
    return [safe[text] for text in texts]
