"""Tables that describe items: one column names them, and the others become attributes."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.reader import crowds
from clansqt.formats.tabular import is_text
from clansqt.formats.tabular.cells import folded, is_number, restored_text, typed_attribute
from clansqt.formats.tabular.tables import Sheet, Table
from clansqt.formats.tabular.workbooks import is_workbook
from clansqt.model.arrays import Rows
from clansqt.model.attributes import Attribute
from clansqt.model.identifiers import NameIndex, first_word
from clansqt.model.names import distinct_names
from clansqt.model.recipe import Note

_EXTENSIONS = re.compile(r"(\.[A-Za-z][A-Za-z0-9]{0,4})?(\.(gz|xz))?$")
_INDEX_HEADINGS = ("sequenceid", "seqid", "index", "seqindex", "sequenceindex")
_KEY_COLUMNS = 12


def _file_stem(text: str) -> str:
    return folded(_EXTENSIONS.sub("", re.split(r"[/\\]", text)[-1], count=1))


_LIKENESSES: tuple[tuple[Callable[[str], str], Callable[[str], str]], ...] = (
    (str.strip, str),
    (folded, folded),
    (folded, _file_stem),
)
"""What is compared of an item's name and of a table's key, from strict to loose."""


def file_lists(files: Sequence[InputFile]) -> list[InputFile]:
    """The tables whose rows are about the other files."""
    stems = {_file_stem(file.name) for file in files}
    crowded = {file for crowd in crowds(files) for file in crowd}
    return [file for file in files if (file not in crowded or b"\t" in file.start[:200]) and _lists(file, stems)]


def _lists(file: InputFile, stems: set[str]) -> bool:
    if not is_workbook(file):
        cells = re.split(r'[\t;,\r\n"]+', file.head[:2000])
        if len(stems.intersection(_file_stem(cell.strip()) for cell in cells if len(cell) < 100)) < 2:
            return False
    try:
        table = Sheet(file).table(sample_only=True)
    except UserError:
        return False
    enough = max(2, min(len(table.lines), len(stems) - 1) / 2)
    columns = [table.column(place) for place in range(min(len(table.header), _KEY_COLUMNS))]
    listing = [cells for cells in columns if len(stems.intersection(map(_file_stem, cells))) >= enough]
    # A matrix or an edge list of these files names them too, but in two places.
    is_matrix = len(stems.intersection(map(_file_stem, table.header))) >= enough
    return len(columns) > 1 and not is_matrix and any(len(set(each)) > 0.9 * len(each) for each in listing)


def read_attributes(
    file: InputFile, names: Sequence[str], *, by_index: bool = True
) -> tuple[list[Attribute], list[Note]]:
    """One attribute a column, in the order of `names`. `by_index` allows CLANS 2's row numbers as keys."""
    if not is_workbook(file) and not is_text(file):
        raise UserError("This is no table. Attributes come from CSV, TSV or Excel files.", file.path)
    first = Sheet(file)
    for sheet in (first, *(Sheet(file, name) for name in first.names[1:])):
        if found := sheet_attributes(sheet, names, by_index=by_index):
            return found
    raise UserError(
        f"No column of this table holds the items' names, such as “{names[0]}”. "
        "It needs a header, a column of names and at least one more column.",
        file.path,
    )


def sheet_attributes(
    sheet: Sheet, names: Sequence[str], *, by_index: bool = False
) -> tuple[list[Attribute], list[Note]] | None:
    """None if the sheet names none of the items."""
    if not sheet.sample or len(sheet.sample[0][1]) < 2 or sheet.is_prose:
        return None
    table = _with_header(sheet.table(), names)
    key, rows = _best_key(table, names, by_index)
    if (rows < 0).all():
        return None
    return _attributes(table, key, rows), _mismatches(table, key, rows, names)


def _with_header(table: Table, names: Sequence[str]) -> Table:
    """A first row is data if it names an item, or if its other cells come again below."""
    top = table.header
    recurs = all(cell in table.column(place) for place, cell in enumerate(top) if place)
    if not recurs and (top[0] not in names or top[0] in table.column(0)):
        return table
    header = ("Name", *(f"Column {place + 1}" for place in range(1, len(table.header))))
    return replace(table, header=header, cells=[*table.header, *table.cells], lines=[1, *table.lines])


def _best_key(table: Table, names: Sequence[str], by_index: bool) -> tuple[int, Rows]:
    """The column that names most items, and each item's row in it or -1."""
    best = 0, np.full(len(names), -1, dtype=np.int32)
    for place in range(min(len(table.header), _KEY_COLUMNS)):
        rows = _joined(names, [restored_text(cell) for cell in table.column(place)])
        if np.count_nonzero(rows >= 0) > np.count_nonzero(best[1] >= 0):
            best = place, rows
        if np.count_nonzero(rows >= 0) >= min(len(names), len(table.lines)):
            break
    keys = table.column(0)
    # Numbers from 1 could be off by one, so they need a heading that says that they are indices.
    may_be_indices = by_index and (best[1] < 0).all() and ("0" in keys or folded(table.header[0]) in _INDEX_HEADINGS)
    if may_be_indices and all(key.isdecimal() and int(key) < len(names) for key in keys):
        best = 0, _joined([str(row) for row in range(len(names))], keys)
    _refuse_conflicts(table, *best)
    return best


def _joined(names: Sequence[str], keys: Sequence[str]) -> Rows:
    rows = np.full(len(names), -1, dtype=np.int32)
    for of_name, of_key in _LIKENESSES:
        items, offered = defaultdict(list), defaultdict(list)
        for item in np.flatnonzero(rows < 0).tolist():
            items[of_name(names[item])].append(item)
        if not items:
            break
        used = {keys[row] for row in rows[rows >= 0].tolist()}
        for row, key in enumerate(keys):
            if key not in used and (likeness := of_key(key)) and likeness in items:
                offered[likeness].append(row)
        for likeness, found in offered.items():
            alike = items[likeness]
            if len({names[item] for item in alike}) == 1 == len({keys[row] for row in found}):
                # Items of one name take as many rows of that name in turn.
                rows[alike] = found if len(found) == len(alike) else found[0]
    if (rows < 0).any():
        used, index = {keys[row] for row in rows[rows >= 0].tolist()}, NameIndex(names)
        for row, key in enumerate(keys):
            # A protein goes by its accession, but "Old Irish" is not "Old Norse", nor "Irish" "Irish Gaelic".
            if key not in used and re.search(r"\d|\|", first_word(key)) and not is_number(key):
                found = index.rows(key.removeprefix(">"))
                if len(found) == 1 and rows[found[0]] < 0:
                    rows[found[0]] = row
    return rows


def _refuse_conflicts(table: Table, key: int, rows: Rows) -> None:
    used = set(rows[rows >= 0].tolist())
    keys = table.column(key)
    first_use = {keys[row]: row for row in used}
    for row, name in enumerate(keys):
        other = first_use.get(name, row)
        if row not in used and other != row and table.row(row) != table.row(other):
            problem = f"“{name}” is also on line {table.lines[other]}, with other values."
            raise UserError(f"{problem} Keep one row for each item.", table.path, table.lines[row])


def _attributes(table: Table, key: int, rows: Rows) -> list[Attribute]:
    headings = distinct_names([each or f"Column {place + 1}" for place, each in enumerate(table.header)])
    return [
        typed_attribute(heading, table.column(place), table.decimal_mark).take(rows)
        for place, heading in enumerate(headings)
        if place != key
    ]


def _mismatches(table: Table, key: int, rows: Rows, names: Sequence[str]) -> list[Note]:
    keys = table.column(key)
    used = {keys[row] for row in rows[rows >= 0].tolist()}
    notes = (
        Note(
            f"Items without a row in {table.path.name}",
            tuple(names[item] for item in np.flatnonzero(rows < 0).tolist()),
        ),
        Note(f"Rows of {table.path.name} that match no item", tuple(each for each in keys if each not in used)),
    )
    return [note for note in notes if note.items]
