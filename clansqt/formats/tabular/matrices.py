"""Matrices in CSV, TSV and workbooks, with names along the top, down the side, both or neither."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.cells import folded, is_gap, is_number, restored_text
from clansqt.formats.tabular.kinds import kind_named
from clansqt.formats.tabular.number_rows import NumberRow, Text, number_rows
from clansqt.formats.tabular.squares import SQUARE, filled_square, fitting_shape, matrix_reading
from clansqt.formats.tabular.tables import BLANKS, Sheet
from clansqt.model.arrays import Floats
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note

_QUOTE = re.compile(b'"')
_COUNTER = re.compile(r"(?i)(?:[vx]|col(?:umn)? ?)?(\d+)")


@dataclass(frozen=True)
class Margins:
    """What stands around a matrix's numbers."""

    corner: str
    columns: list[str] | None
    labelled: bool


def margins_of(sheet: Sheet) -> Margins:
    top, *body = (cells[sheet.margin :] for _, cells in sheet.sample)
    top = top[: max(at for at, cell in enumerate(top) if cell) + 1]
    labels = [cells[0] for cells in body]
    has_words = sum(_is_word(cell) for cell in top[1:]) > (len(top) - 1) / 2
    is_named = sum(map(_is_word, labels)) > len(labels) / 2
    # Items may be named by numbers, which then run along both edges.
    is_numbered = len(top) > 2 and top[1 : len(labels) + 1] == labels[: len(top) - 1] and _is_word(top[0])
    is_counted = len(top) > 2 and _counts(top[1:]) and len(body) != len(top) - 2 and _is_word(top[0])
    if not (has_words or is_numbered or is_counted or (not top[0] and (is_named or top[1:2] == labels[:1]))):
        return Margins("", None, is_named)
    width = max((len(cells) for cells in body), default=0)
    labelled = is_named or is_numbered or not top[0] or width > len(top)
    starts_with_name = bool(top[0]) and (folded(top[0]) == folded(labels[0]) != folded(top[1]) if body else False)
    lacks_corner = width == len(top) + 1 and all(cells[-1] for cells in body) and bool(top[0])
    has_corner = labelled and not starts_with_name and not lacks_corner
    return Margins(top[0] if has_corner else "", [restored_text(cell) for cell in top[has_corner:]], labelled)


def read_matrix(sheet: Sheet, chosen: Kind | None) -> Reading:
    margins = margins_of(sheet)
    body = sheet.sample[margins.columns is not None :]
    if not body:
        raise UserError("The matrix has a header but no rows.", sheet.path, sheet.sample[0][0])
    lines, labels, texts = map(list, zip(*_body(sheet, body[0][0], margins.labelled), strict=True))
    delimiter = sheet.delimiter
    if any(_QUOTE.search(text) for text in texts):
        texts, delimiter = [_unquoted(text, delimiter) for text in texts], "\t"
    rows = number_rows(lines, texts, delimiter, sheet.decimal_mark)
    columns = margins.columns
    if not margins.labelled:
        labels = columns or [str(number) for number in range(1, len(rows) + 1)]
        if len(labels) != len(rows):
            problem = f"The header names {len(labels):,} items, but there are {len(rows):,} rows."
            raise UserError(problem, sheet.path, lines[-1])
    elif "" in labels:
        raise UserError("This row has no name in its first cell.", sheet.path, lines[labels.index("")])
    if columns is None or (len(columns) == len(labels) and _counts(columns) and not _counts(labels)):
        columns = labels

    square = _square(sheet, labels, rows, len(columns))
    del rows
    names, square, notes = _aligned(sheet, labels, columns, lines, square)
    return matrix_reading(names, square, sheet.path, chosen=chosen, stated=kind_named(margins.corner), notes=notes)


def _is_word(cell: str) -> bool:
    return not is_number(cell) and not is_gap(cell)


def _counts(cells: Sequence[str]) -> bool:
    """Whether the cells only number the columns, as in 1, 2, 3 or V1, V2, V3."""
    numbers = [int(found[1]) if (found := _COUNTER.fullmatch(cell)) else None for cell in cells]
    return numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def _body(sheet: Sheet, first_line: int, labelled: bool) -> Iterator[tuple[int, str, Text]]:
    """Each row's line, name, and the text of its values."""
    data, mark = sheet.utf8, re.escape(sheet.delimiter.encode())
    view, start = memoryview(data), 0
    for _ in range(first_line - 1):
        start = data.index(b"\n", start) + 1
    bare = rb"\S*" if sheet.delimiter == BLANKS else rb"[^%s\n]*" % mark
    label = rb'"((?:[^"]|"")*)" *|(%s)' % bare if labelled else rb"()()"
    after = rb"%s?" % mark if labelled else b""
    opening = re.compile(rb"(?:%s){%d} *(?:%s)%s" % (mark, sheet.margin, label, after))
    comment = rb"[^\n]*" if sheet.delimiter == BLANKS else rb"%s[%s\r]*" % (bare, mark)
    skipped = re.compile(rb'(?:[ \t\r"%s]*|(?:#|//)%s)(?:\n|\Z)' % (mark, comment))
    line = first_line
    while start < len(data):
        found = None if skipped.match(data, start) else opening.match(data, start)
        end = data.find(b"\n", found.end() if found else start) + 1 or len(data) + 1
        if found:
            name = found[2] if found[1] is None else found[1].replace(b'""', b'"')
            stop = end - 1 - (data[end - 2 : end - 1] == b"\r")
            yield line, restored_text(name.decode().strip()), view[found.end() : stop]
            line += name.count(b"\n")
        elif not skipped.match(data, start):
            raise UserError("This row starts further left than the matrix.", sheet.path, line)
        start, line = end, line + 1


def _unquoted(text: Text, delimiter: str) -> bytes:
    cells = next(csv.reader([bytes(text).decode()], delimiter=delimiter, skipinitialspace=True), [])
    return "\t".join(cells).encode()


def _square(sheet: Sheet, labels: Sequence[str], rows: Sequence[NumberRow], width: int) -> Floats:
    filled = [row.filled for row in rows]
    shape, fits = fitting_shape(filled, width)
    is_packed = shape.triangle == "upper" and fits == len(rows) > 2
    if not is_packed:
        by_cells, cell_fits = fitting_shape([len(row.values) if len(row.text) else 0 for row in rows], width)
        is_padded = sum(len(row.values) >= width for row in rows) > max(len(rows) / 2, 2)
        shape = SQUARE if is_padded else by_cells if cell_fits >= fits else shape
    values = []
    for place, (label, row) in enumerate(zip(labels, rows, strict=True)):
        row.refuse_words(sheet.path)
        expected = len(shape.columns(place, width))
        if len(row.values) < expected or filled[place] > expected:
            found = len(row.values) if len(row.values) < expected and len(row.text) else filled[place]
            raise shape.ragged(label, found, expected, sheet.path, row.line)
        values.append(row.values[:expected])
    return filled_square(shape, values, width, sheet.path)


def _aligned(
    sheet: Sheet, labels: list[str], columns: list[str], lines: Sequence[int], cells: Floats
) -> tuple[list[str], Floats, list[Note]]:
    """The names, and the matrix with its rows and columns both in their order."""
    down, across = [folded(name) for name in labels], [folded(name) for name in columns]
    if len(set(down)) < len(set(labels)) and sorted(labels) == sorted(columns):
        down, across = labels, columns
    if down == across:
        return labels, cells, []
    if sorted(down) == sorted(across) and len(set(down)) == len(down):
        places = {name: place for place, name in enumerate(across)}
        note = Note("The columns are in another order than the rows, and were matched by name.")
        return labels, cells[:, [places[name] for name in down]], [note]
    # A printed triangle leaves out the row and the column that would be empty.
    for transposed in (False, True):
        side, top, lower = (across, down, cells.T) if transposed else (down, across, cells)
        side_names, top_names = (columns, labels) if transposed else (labels, columns)
        skips_first = side[:1] != top[:1]
        whole = [*top[:skips_first], *side]
        if top in (whole, whole[:-1]) and np.isnan(lower[np.triu_indices(len(side), 1 + skips_first, len(top))]).all():
            square = np.full((len(whole), len(whole)), np.nan)
            square[skips_first:, : len(top)] = lower
            return [*top_names[:skips_first], *side_names], square, []
    place = next(at for at, (one, other) in enumerate(zip_longest(down, across)) if one != other)
    if place >= len(labels):
        problem = f"The header names “{columns[place]}”, but the rows end here without it."
    elif place >= len(columns):
        problem = f"The row “{labels[place]}” has no column in the header."
    else:
        problem = f"Row {place + 1} is named “{labels[place]}”, but column {place + 1} “{columns[place]}”."
    advice = "The rows and columns of a matrix must name the same items."
    raise UserError(f"{problem} {advice}", sheet.path, lines[min(place, len(lines) - 1)])
