"""PHYLIP distance matrices: square or triangular, with ten-column or free names, and rows that may wrap."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.formats.files import InputFile
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.cells import DecimalMark, decimal_mark
from clansqt.formats.tabular.delimiters import BLANKS
from clansqt.formats.tabular.kinds import Clues
from clansqt.formats.tabular.matrices.number_rows import NumberRow, Text, number_rows
from clansqt.formats.tabular.matrices.squares import Shape, filled_square, fitting_shape, matrix_reading
from clansqt.model.arrays import Floats
from clansqt.model.pairs import Kind
from clansqt.model.recipe import Note, ReadOptions

_NAME_COLUMNS = 10
_LONGEST_NAME = 400
_UNDEFINED = -1
"""What dnadist and protdist write for a distance that they cannot compute."""
_ROW_STARTS = (
    re.compile(rb"\n(?=\S)"),
    re.compile(rb"\n(?=[ \t]*\S)"),
    re.compile(rb"\n(?=[ \t]*\S)(?![ \t]*(?:[-+.\d]+(?:[eE][-+]?\d+)?|\?)(?!\S))"),
)
"""A row starts at the margin, or on each line, or where a line starts with a word."""


def read_phylip(file: InputFile, options: ReadOptions) -> Reading:
    data = with_line_feeds(file.utf8).replace("\xa0".encode(), b" ")
    count = re.match(rb"\s*(\d{1,12})(?:[ \t]+\1)?[ \t]*(?=\n|$)", data)
    if not count:
        raise UserError("A PHYLIP matrix starts with the number of items, alone on its line.", file.path, 1)
    lines, texts = _row_texts(data, count, file.path)
    mark = decimal_mark(file.head[:8000].split()[:-1])
    rows = number_rows(lines, texts, BLANKS, mark)
    shape, fits = fitting_shape([len(row.values) - 1 for row in rows], len(rows))
    # With free names, "Pop 1" would pass for a name and a value. The diagonal gives that away.
    is_clear = fits == len(rows) and not (shape.diagonal and _diagonal(shape, rows).any())
    strict = None if is_clear else _with_fixed_names(lines, texts, mark)
    names, shape, values = strict or _with_free_names(rows, file.path)
    square = filled_square(shape, values, len(names), file.path)
    notes = []
    if options.values in (None, Kind.DISTANCE) and (undefined := square == _UNDEFINED).any():
        square[undefined] = np.nan
        notes.append(Note("Distances of −1, PHYLIP's mark for “undefined”, count as missing."))
    return matrix_reading(names, square, file.path, Clues(options.values, Kind.DISTANCE), notes)


def _row_texts(data: bytes, count: re.Match[bytes], path: Path) -> tuple[list[int], list[Text]]:
    size, first_line = int(count[1]), data.count(b"\n", 0, count.end()) + 1
    for pattern in _ROW_STARTS:
        starts = [found.end() for found in pattern.finditer(data, count.end())]
        if len(starts) == size and not data[count.end() : min(starts, default=len(data))].strip():
            break
    else:
        if (again := data.find(b"\n" + count[0].lstrip(b"\n") + b"\n", count.end())) >= 0:
            problem = "The file holds more than one matrix, as after a bootstrap. Save each in its own file."
            raise UserError(problem, path, data.count(b"\n", 0, again) + 2)
        problem = f"This line announces {size:,} items, but the matrix has {len(starts):,} named rows."
        raise UserError(problem, path, first_line)
    lines = np.cumsum([data.count(b"\n", *span) for span in pairwise([0, *starts])]) + 1
    view = memoryview(data)
    return lines.tolist(), [view[start:stop] for start, stop in pairwise([*starts, len(data)])]


def _diagonal(shape: Shape, rows: Sequence[NumberRow]) -> Floats:
    return np.array([row.values[1 + at - shape.columns(at, len(rows)).start] for at, row in enumerate(rows)])


def _with_fixed_names(
    lines: Sequence[int], texts: Sequence[Text], mark: DecimalMark
) -> tuple[list[str], Shape, list[Floats]] | None:
    """Names that may hold spaces: up to a tab, or the original ten columns, which may touch the first value."""
    starts = [bytes(text[:_LONGEST_NAME]).decode(errors="ignore") for text in texts]
    if all("\t" in start or place in (0, len(starts) - 1) for place, start in enumerate(starts)):
        names = [re.split(r"[\t\n]", start)[0] for start in starts]
    else:
        names = [start[:_NAME_COLUMNS] for start in starts]
    if any(re.search(r"\s\d*[.,]\d|\t\S|\n.", name) for name in names):
        return None
    rests = [text[len(name.encode()) :] for name, text in zip(names, texts, strict=True)]
    rows = number_rows(lines, rests, BLANKS, mark)
    shape, fits = fitting_shape([len(row.values) for row in rows], len(rows))
    if fits < len(rows) or any(len(row.words) for row in rows):
        return None
    return [name.strip() for name in names], shape, [row.values for row in rows]


def _with_free_names(rows: Sequence[NumberRow], path: Path) -> tuple[list[str], Shape, list[Floats]]:
    """A name is the first word, and any words after it for which the row has no place."""
    leading = [_leading_words(row) for row in rows]
    shape, _ = fitting_shape([len(row.values) - most for row, most in zip(rows, leading, strict=True)], len(rows))
    names, values = [], []
    for place, (row, most) in enumerate(zip(rows, leading, strict=True)):
        expected = len(shape.columns(place, len(rows)))
        in_name = len(row.values) - expected
        name = b" ".join(bytes(row.text).split(None, most)[: max(min(in_name, most), 1)]).decode()
        if not 1 <= in_name <= most:
            raise shape.ragged(name, len(row.values) - most, expected, path, row.line)
        row.refuse_words(path, in_name)
        names.append(name)
        values.append(row.values[in_name:])
    return names, shape, values


def _leading_words(row: NumberRow) -> int:
    """The first cell counts even if it is a number."""
    later = row.words[row.words > 0]
    return 1 + int(np.count_nonzero(later == np.arange(1, len(later) + 1)))
