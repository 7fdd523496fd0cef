"""Matrices in CSV, TSV and workbooks, with names along the top, down the side, both or neither."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.cells import folded, is_number, restored_text, typed_attribute
from clansqt.formats.tabular.delimiters import BLANKS
from clansqt.formats.tabular.kinds import Clues, kind_named
from clansqt.formats.tabular.matrices.margins import WIDEST_SIDE, Margins, are_counters, is_description, margins_of
from clansqt.formats.tabular.matrices.number_rows import NumberRow, Text, number_rows
from clansqt.formats.tabular.matrices.squares import SQUARE, filled_square, fitting_shape, matrix_reading
from clansqt.formats.tabular.tables import Sheet
from clansqt.model.arrays import Floats
from clansqt.model.attributes import Attribute
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note


class _Row(NamedTuple):
    line: int
    side: list[str]
    """The cells beside the numbers."""
    numbers: Text


def read_matrix(sheet: Sheet, chosen: Kind | None) -> Reading:
    margins = margins_of(sheet)
    body = sheet.sample[margins.columns is not None :]
    if not body:
        raise UserError("The matrix has a header but no rows.", sheet.path, sheet.sample[0][0])
    text_rows = list(_named_last(sheet) if margins.named_last else _body(sheet, body[0][0], len(margins.side)))
    margins, text_rows = _without_trailing_descriptions(sheet, margins, text_rows)
    lines, texts = [row.line for row in text_rows], [row.numbers for row in text_rows]
    delimiter = "\t" if margins.named_last else sheet.delimiter
    if any(b'"' in bytes(text) for text in texts):
        texts, delimiter = [_unquoted(text, delimiter) for text in texts], "\t"
    rows = number_rows(lines, texts, delimiter, sheet.decimal_mark)
    labels, columns = _labels(sheet, margins, text_rows), margins.columns
    if columns is None or (len(columns) == len(labels) and are_counters(columns) and not are_counters(labels)):
        columns = labels
    square = _square(sheet, labels, rows, len(columns))
    del rows
    names, square, notes = _aligned(sheet, labels, columns, lines, square)
    clues = Clues(chosen, kind_named(margins.corner), sheet.captions)
    attributes = _attributes(margins, text_rows) if names is labels else ()
    return matrix_reading(names, square, sheet.path, clues, notes, attributes)


def _without_trailing_descriptions(sheet: Sheet, margins: Margins, rows: list[_Row]) -> tuple[Margins, list[_Row]]:
    """Columns such as a family may also follow the numbers. They join the side."""
    size, columns = len(rows), margins.columns or []
    if not size < len(columns) < size + WIDEST_SIDE or sheet.delimiter == BLANKS or margins.label is None:
        return margins, rows
    split = [next(csv.reader([bytes(row.numbers).decode()], delimiter=sheet.delimiter), []) for row in rows]
    trailing = [[cell.strip() for cell in (cells + [""] * len(columns))[size : len(columns)]] for cells in split]
    described = zip(columns[size:], zip(*trailing, strict=True), strict=True)
    if any(any(cells[len(columns) :]) for cells in split) or not all(
        any(cells) and is_description(heading, cells) for heading, cells in described
    ):
        return margins, rows
    moved = [
        _Row(row.line, row.side + after, sheet.delimiter.join(f'"{cell}"' for cell in cells[:size]).encode())
        for row, cells, after in zip(rows, split, trailing, strict=True)
    ]
    return replace(margins, columns=columns[:size], side=(*margins.side, *columns[size:])), moved


def _labels(sheet: Sheet, margins: Margins, rows: Sequence[_Row]) -> list[str]:
    if margins.label is not None:
        labels = [restored_text(row.side[margins.label]) for row in rows]
        if "" in labels:
            raise UserError("This row has no name before its values.", sheet.path, rows[labels.index("")].line)
        return labels
    labels = margins.columns or [str(number) for number in range(1, len(rows) + 1)]
    if len(labels) != len(rows):
        problem = f"The header names {len(labels):,} items, but there are {len(rows):,} rows."
        raise UserError(problem, sheet.path, rows[-1].line)
    return labels


def _attributes(margins: Margins, rows: Sequence[_Row]) -> tuple[Attribute, ...]:
    return tuple(
        typed_attribute(heading, [row.side[place] for row in rows])
        for place, heading in enumerate(margins.side)
        if heading and place != margins.label
    )


def _named_last(sheet: Sheet) -> Iterator[_Row]:
    for line, cells in sheet.split(sheet.text):
        if line >= sheet.sample[0][0]:
            last = max(place for place, cell in enumerate(cells) if cell)
            name = "" if is_number(cells[last]) else cells[last]
            yield _Row(line, [name], "\t".join(cells[sheet.margin : last]).encode())


def _body(sheet: Sheet, first_line: int, side_cells: int) -> Iterator[_Row]:
    """The numbers stay as they lie in the file, uncopied."""
    data, mark = sheet.utf8, re.escape(sheet.delimiter.encode())
    view, start = memoryview(data), 0
    for _ in range(first_line - 1):
        start = data.index(b"\n", start) + 1
    is_blank = sheet.delimiter == BLANKS
    bare, padding = (rb"\S*", rb"[ \t]*") if is_blank else (rb"[^%s\n]*" % mark, b" *")
    cell = rb'%s(?:"((?:[^"]|"")*+)" *|(%s))%s?' % (padding, bare, mark)
    opening = re.compile(rb'(?: *(?:"")?%s){%d}%s' % (mark, sheet.margin, cell * side_cells))
    comment = rb"[^\n]*" if is_blank else rb"%s%s*" % (bare, mark)
    skipped = re.compile(rb'(?:[ \t"%s]*|(?:#|//)%s)(?:\n|\Z)' % (mark, comment))
    line = first_line
    while start < len(data):
        found = None if skipped.match(data, start) else opening.match(data, start)
        end = data.find(b"\n", found.end() if found else start) + 1 or len(data) + 1
        if found:
            parts = found.groups(b"")
            side = [plain or quoted.replace(b'""', b'"') for quoted, plain in zip(parts[::2], parts[1::2], strict=True)]
            yield _Row(line, [each.decode().strip() for each in side], view[found.end() : end - 1])
            line += found[0].count(b"\n")
        elif not skipped.match(data, start):
            raise UserError("This row starts further left than the matrix.", sheet.path, line)
        start, line = end, line + 1


def _unquoted(text: Text, delimiter: str) -> bytes:
    """Tab-separated. Only a decimal comma or a thousands separator can hide a delimiter in a number."""
    parts = bytes(text).split(b'"')
    parts[::2] = [part.replace(delimiter.encode(), b"\t") for part in parts[::2]]
    return b"".join(parts)


def _square(sheet: Sheet, labels: Sequence[str], rows: Sequence[NumberRow], width: int) -> Floats:
    filled = [row.filled for row in rows]
    shape, fits = fitting_shape(filled, width)
    is_packed = shape.triangle == "upper" and fits == len(rows) > 2 and not _is_symmetric(rows, width)
    if not is_packed:
        by_cells, cell_fits = fitting_shape([len(row.values) if len(row.text) else 0 for row in rows], width)
        is_padded = sum(len(row.values) >= width for row in rows) > max(len(rows) / 2, 2)
        shape = SQUARE if is_padded else by_cells if cell_fits >= fits else shape
    values = []
    for place, (label, row) in enumerate(zip(labels, rows, strict=True)):
        columns = shape.columns(place, width)
        row.refuse_words(sheet.path, diagonal=place - columns.start)
        if len(row.values) < len(columns) or filled[place] > len(columns):
            found = len(row.values) if len(row.values) < len(columns) and len(row.text) else filled[place]
            raise shape.ragged(label, found, len(columns), sheet.path, row.line)
        values.append(row.values[: len(columns)])
    return filled_square(shape, values, width, sheet.path)


def _is_symmetric(rows: Sequence[NumberRow], width: int) -> bool:
    """A square whose gaps lie in one corner has the outline of a triangle that was pushed to the left."""
    if len(rows) != width or any(len(row.values) < width for row in rows):
        return False
    square = np.array([row.values[:width] for row in rows])
    return np.array_equal(square, square.T, equal_nan=True)


def _aligned(
    sheet: Sheet, labels: list[str], columns: list[str], lines: Sequence[int], cells: Floats
) -> tuple[list[str], Floats, list[Note]]:
    """The names, and the matrix with its rows and columns both in their order."""
    for key in (str, folded):
        down, across = list(map(key, labels)), list(map(key, columns))
        if down == across:
            return labels, cells, []
        if sorted(down) == sorted(across) and len(set(down)) == len(down):
            places = {name: place for place, name in enumerate(across)}
            note = Note("The columns are in another order than the rows, and were matched by name.")
            return labels, cells[:, [places[name] for name in down]], [note]
    if _are_mangled(labels, columns):
        return labels, cells, []
    if _are_abbreviated(down, across):
        return labels, cells, [Note("The columns' names were taken as abbreviations of the rows', in the same order.")]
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


def _are_abbreviated(labels: Sequence[str], columns: Sequence[str]) -> bool:
    """Each column is the start of its row's name, and most are shorter."""
    if not len(labels) == len(columns) == len(set(columns)) or not all(map(str.startswith, labels, columns)):
        return False
    return sum(map(str.__ne__, labels, columns)) > len(labels) / 2


def _are_mangled(labels: Sequence[str], columns: Sequence[str]) -> bool:
    """R writes dots for signs and an X before digits in a header. It and pandas number repeated names."""
    counts = Counter(labels)

    def matches(label: str, column: str) -> bool:
        dotted = re.sub(r"\W", ".", label)
        stem = re.sub(r"\.\d+$", "", column) if counts[label] > 1 else column
        return stem in (label, dotted, f"X{dotted}", f"{dotted}.")

    return len(labels) == len(columns) and all(map(matches, labels, columns))
