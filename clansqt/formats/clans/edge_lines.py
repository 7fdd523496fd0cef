"""The lines of `<hsp>` and `<att>`.

One reader, `_any_lines`, knows every form and every error. Pieces of regular lines bypass it:
through numpy in a small block, which so never waits for the compiler, and a kernel in a large one.
"""

import io
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clansqt.core import limits
from clansqt.core.progress import in_blocks
from clansqt.formats.clans.blocks import Piece, lines_of
from clansqt.formats.clans.values import number
from clansqt.formats.numbers.floats import WORTH_COMPILING, float_or_nan
from clansqt.formats.pair_lines import pair_lines
from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.pairs import Kind, PairList

Columns = Sequence[NDArray[Any]]
"""The two items and the value of each row."""

_TYPES = np.dtype([("first", np.int32), ("second", np.int32), ("value", np.float64)])
_FORMS = {"hsp": "0 1:1e-20", "att": "0 1 0.5"}
_LINES_AT_ONCE = 25_000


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
                room = self._room(len(piece.data) // 2)
                count = regular_lines(piece, room)
                if count is None:
                    count = _filled(room, _any_lines(piece))
                if count:
                    self._accept([column[:count] for column in room], piece)
        self._waiting.clear()

    def _room(self, count: int) -> Columns:
        start, stop = self._row_count, self._row_count + count
        for place, column in enumerate(self._columns):
            if stop > len(column):
                # Room that is never written costs no memory.
                self._columns[place] = np.empty(3 * stop, column.dtype)
                self._columns[place][:start] = column[:start]
        return [column[start:stop] for column in self._columns]

    def _accept(self, columns: Columns, piece: Piece) -> None:
        first, second, values = columns
        highest = int(max(first.max(), second.max()))
        if not self._highest_index or highest > self._highest_index[0]:
            self._highest_index = highest, piece
        if not self._negative and values.min() < 0:
            self._negative = piece
        self._row_count += len(values)
        limits.check_pairs(self._row_count, piece.path, piece.first_line)


def _filled(room: Columns, columns: Columns) -> int:
    for target, column in zip(room, columns, strict=True):
        target[: len(column)] = column
    return len(columns[0])


def _by_numpy(piece: Piece, room: Columns) -> int | None:
    try:
        rows = np.loadtxt(io.BytesIO(piece.data.replace(b":", b" ")), _TYPES, comments=None, ndmin=1)
    except ValueError:
        return None
    first, second, values = (rows[name] for name in ("first", "second", "value"))
    is_sound = min(first.min(), second.min()) >= 0 and np.isfinite(values).all()
    return _filled(room, (first, second, values)) if is_sound else None


def _by_kernel(piece: Piece, room: Columns) -> int | None:
    from clansqt.formats.numbers.parsing import SLACK, parse_edge_lines

    count = parse_edge_lines(np.frombuffer(piece.data + bytes(SLACK), np.uint8), piece.block == "hsp", *room)
    return int(count) if count >= 0 else None


def _any_lines(piece: Piece, size: int = limits.MAX_ITEMS, signed: bool = True) -> Columns:
    first, second, values = [], [], []
    for line in lines_of([piece]):
        fields = line.text.replace(":", " ").split()
        ends = [float_or_nan(field) for field in fields[:2]]
        if len(fields) < 3 or not all(end >= 0 and end.is_integer() for end in ends):
            form = _FORMS[piece.block]
            raise line.error(f"{line.quoted} is not two item numbers and a value, as in “{form}”.")
        i, j = map(int, ends)
        if max(i, j) >= size:
            numbering = f" They are numbered from 0 to {size - 1}." if size < limits.MAX_ITEMS else ""
            raise line.error(f"There is no item {max(i, j)}.{numbering}")
        for field in fields[2:] if piece.block == "hsp" else fields[2:3]:
            value = number(line.part(field))
            if value < 0 and not signed:
                raise line.error("An E-value cannot be negative. For scores, add usescval=true to <param>.")
            first.append(i)
            second.append(j)
            values.append(value)
    return as_rows(first), as_rows(second), np.array(values, np.float64)


def edge_lines(block: str, first: Rows, second: Rows, values: Floats) -> Iterator[bytes | memoryview]:
    """The block's lines, a run at a time. The values must be finite, and `first` below `second`."""
    separator = b":" if block == "hsp" else b" "
    if len(values) <= WORTH_COMPILING:
        numbers = np.array([b"%d" % row for row in range(second.max(initial=0) + 1)], object)
        return pair_lines(b"%b %b" + separator + b"%b\n", numbers, first, second, values)
    from clansqt.formats.numbers.printing import print_edge_lines

    def printed(start: int, stop: int) -> memoryview:
        return print_edge_lines(first[start:stop], second[start:stop], separator, values[start:stop])

    return in_blocks("Saving the pairs", len(values), _LINES_AT_ONCE, printed)
