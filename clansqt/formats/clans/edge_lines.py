"""The lines of `<hsp>` and `<att>`.

One reader, `_any_lines`, knows every form and every error. Pieces of regular lines bypass it:
through numpy in a small block, which so never waits for the compiler, and a kernel in a large one.
"""

import io
from collections.abc import Iterator

import numpy as np

from clansqt.core import limits
from clansqt.core.progress import in_blocks
from clansqt.formats.clans.blocks import Piece, lines_of
from clansqt.formats.clans.values import number
from clansqt.formats.numbers.floats import WORTH_COMPILING, format_floats
from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.pairs import Kind, PairList

Columns = tuple[Rows, Rows, Floats]

_TYPES = np.dtype([("first", np.int32), ("second", np.int32), ("value", np.float64)])
_FORMS = {"hsp": "0 1:1e-20", "att": "0 1 0.5"}
_LINES_AT_ONCE = 1 << 15


class EdgeLines:
    """Gathers the rows of one block, piece by piece."""

    def __init__(self) -> None:
        self._waiting: list[Piece] = []
        self._line_count = 0
        self._columns = [np.empty(0, _TYPES[column]) for column in range(3)]
        self._row_count = 0
        # The item count and the kind may only be known later. These pieces would then hold the error.
        self._highest_index: tuple[int, Piece] | None = None
        self._negative: Piece | None = None

    def add(self, piece: Piece) -> None:
        self._waiting.append(piece)
        self._line_count += piece.line_count
        if self._line_count > WORTH_COMPILING or len(self._waiting) > 64:
            self._read_waiting()

    def pairs(self, size: int, kind: Kind) -> PairList:
        self._read_waiting()
        if self._highest_index and self._highest_index[0] >= size:
            _any_lines(self._highest_index[1], size)
        if self._negative and kind is Kind.EVALUE:
            _any_lines(self._negative, size, signed=False)
        first, second, values = (column[: self._row_count] for column in self._columns)
        return PairList(size, kind, first, second, values)

    def _read_waiting(self) -> None:
        regular_lines = _by_kernel if self._line_count > WORTH_COMPILING else _by_numpy
        for piece in self._waiting:
            if piece.data and not piece.data.isspace():
                columns = regular_lines(piece)
                if columns is None or not np.isfinite(columns[2]).all():
                    columns = _any_lines(piece)
                self._append(columns, piece)
        self._waiting.clear()

    def _append(self, columns: Columns, piece: Piece) -> None:
        first, second, values = columns
        if not len(values):
            return
        highest = int(max(first.max(), second.max()))
        if not self._highest_index or highest > self._highest_index[0]:
            self._highest_index = highest, piece
        if not self._negative and values.min() < 0:
            self._negative = piece
        start, stop = self._row_count, self._row_count + len(values)
        limits.check_pairs(stop, piece.path, piece.first_line)
        for place, new in enumerate(columns):
            if stop > len(self._columns[place]):
                # Room that is never written costs no memory.
                grown = np.empty(3 * stop, new.dtype)
                grown[:start] = self._columns[place][:start]
                self._columns[place] = grown
            self._columns[place][start:stop] = new
        self._row_count = stop


def _by_numpy(piece: Piece) -> Columns | None:
    try:
        rows = np.loadtxt(io.BytesIO(piece.data.replace(b":", b" ")), _TYPES, comments=None, ndmin=1)
    except ValueError:
        return None
    first, second, values = (rows[name] for name in ("first", "second", "value"))
    return (first, second, values) if min(first.min(), second.min()) >= 0 else None


def _by_kernel(piece: Piece) -> Columns | None:
    from clansqt.formats.numbers.parsing import parse_edge_lines

    first, second, values = (np.empty(len(piece.data) // 2, _TYPES[column]) for column in range(3))
    count = parse_edge_lines(np.frombuffer(piece.data, np.uint8), piece.block == "hsp", first, second, values)
    return (first[:count], second[:count], values[:count]) if count >= 0 else None


def _any_lines(piece: Piece, size: int = limits.MAX_ITEMS, signed: bool = True) -> Columns:
    first, second, values = [], [], []
    for line in lines_of([piece]):
        fields = line.text.replace(":", " ").split()
        if len(fields) < 3 or not all(field.isdecimal() and len(field) < 20 for field in fields[:2]):
            form = _FORMS[piece.block]
            raise line.error(f"{line.quoted} is not two item numbers and a value, as in “{form}”.")
        i, j = int(fields[0]), int(fields[1])
        if max(i, j) >= size:
            numbering = f" They are numbered from 0 to {size - 1}." if size < limits.MAX_ITEMS else ""
            raise line.error(f"There is no item {max(i, j)}.{numbering}")
        for field in fields[2:] if piece.block == "hsp" else fields[2:3]:
            value = number(line._replace(text=field))
            if value < 0 and not signed:
                raise line.error("An E-value cannot be negative. For scores, add usescval=true to <param>.")
            first.append(i)
            second.append(j)
            values.append(value)
    return as_rows(first), as_rows(second), np.array(values, np.float64)


def edge_lines(block: str, first: Rows, second: Rows, values: Floats) -> Iterator[bytes | memoryview]:
    """The block's lines, a run at a time. The values must be finite."""
    separator = b":" if block == "hsp" else b" "

    def joined_by_python(start: int, stop: int) -> bytes | memoryview:
        numbers = format_floats(values[start:stop])[1:-1].split(b",")
        rows = zip(first[start:stop].tolist(), second[start:stop].tolist(), numbers, strict=True)
        return b"".join(map((b"%d %d" + separator + b"%b\n").__mod__, rows))

    def joined_by_kernel(start: int, stop: int) -> bytes | memoryview:
        from clansqt.formats.numbers.joining import join_edge_lines

        numbers = b"".join([memoryview(format_floats(values[start:stop]))[1:-1], b"," * 9])
        ends = (np.array(column[start:stop], np.int32) for column in (first, second))
        return join_edge_lines(*ends, separator[0], np.frombuffer(numbers, np.uint8)).data

    joined = joined_by_kernel if len(values) > WORTH_COMPILING else joined_by_python
    return in_blocks("Saving the pairs", len(values), _LINES_AT_ONCE, joined)
