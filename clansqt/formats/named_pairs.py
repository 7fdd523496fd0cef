"""Lines of two names and a value, as in edge lists and search hits, without a Python object a line."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.formats import named_pair_kernels as kernels
from clansqt.formats.files import InputFile, decode
from clansqt.formats.numbers.floats import WORTH_COMPILING, parse_floats
from clansqt.model.arrays import NO_ROWS, Floats, Rows

_BLOCK_BYTES = 1 << 27
_SWAPPED_MARKS = str.maketrans(",.", ".,")


class NamedPairs(NamedTuple):
    names: tuple[str, ...]
    """In order of first appearance."""
    first: Rows
    second: Rows
    values: Floats


class CellBlock(NamedTuple):
    """Some rows of a file."""

    data: kernels.Bytes
    starts: kernels.Integers
    stops: kernels.Integers
    """(2, rows): where each row's two names lie in `data`."""
    values: Floats


def read_named_pairs(file: InputFile, **layout: Any) -> NamedPairs:
    """`layout` is as for `cell_blocks`."""
    table = _NameTable()
    firsts, seconds, values = [NO_ROWS], [NO_ROWS], [np.empty(0)]
    for block in cell_blocks(file, **layout):
        first, second = table.numbers(block)
        firsts.append(first)
        seconds.append(second)
        values.append(block.values)
        limits.check_items(table.count, file.path)
        limits.check_pairs(sum(map(len, firsts)), file.path)
    return NamedPairs(table.names(file), np.concatenate(firsts), np.concatenate(seconds), np.concatenate(values))


def cell_blocks(
    file: InputFile,
    *,
    separator: str | None,
    columns: tuple[int, int, int] = (0, 1, 2),
    width: int = 0,
    may_be_wider: bool = False,
    skip_lines: int = 0,
    comments: Sequence[str] = ("#",),
    missing: float | None = None,
    decimal_comma: bool = False,
    as_typed: Callable[[str], float | None] = lambda cell: None,
) -> Iterator[CellBlock]:
    """`columns` hold the two names and the value, and a `separator` of None means runs of blanks.

    Rows must have `width` cells, if it is given. A value that is absent, empty or NA becomes
    `missing`, or is an error. Empty rows, and lines that start with one of `comments`, are skipped,
    and so are lines that start with # and are no rows. `as_typed` reads what is no plain number, such as 25%;
    with `decimal_comma` it gets the cell with its commas and points swapped.
    """
    prefixes = np.frombuffer("".join(f"{prefix}\n" for prefix in comments).encode(), np.uint8)
    mark, most = ord(separator) if separator else kernels.BLANKS, 0 if may_be_wider else width
    lines_before = 0
    for block, line_count in _blocks(file):
        begin = 0
        while lines_before < skip_lines and line_count:
            begin, lines_before, line_count = block.index(b"\n", begin) + 1, lines_before + 1, line_count - 1
        data = np.frombuffer(block, np.uint8)[begin:]
        starts, stops = np.empty((2, 3, line_count), np.int64)
        lines = np.empty(line_count, np.int64)
        rows, stuck = kernels.split_rows(
            data, mark, np.array(columns), width, most, prefixes, decimal_comma, starts, stops, lines
        )
        values = parse_floats(data, starts[2, :rows], stops[2, :rows])
        wrong = np.isnan(values)
        if missing is not None:
            gaps = starts[2, :rows] == stops[2, :rows]
            values[gaps] = missing
            wrong &= ~gaps
        for row in np.flatnonzero(wrong):
            cell = data[starts[2, row] : stops[2, row]][:60].tobytes().decode(errors="replace")
            if (value := as_typed(cell)) is None:
                shown = cell.translate(_SWAPPED_MARKS) if decimal_comma else cell
                found = f"holds “{shown}”" if cell else "has no value"
                problem = f"Column {columns[2] + 1} should be a number, but {found}."
                raise UserError(problem, file.path, lines_before + int(lines[row]) + 1)
            values[row] = value
        if stuck:
            needs = f"{width} columns, with names" if width else "names"
            needs += f" in columns {columns[0] + 1} and {columns[1] + 1}"
            line = lines_before + int(lines[rows]) + 1
            raise UserError(f"This row is ragged or cut short: it needs {needs}.", file.path, line)
        yield CellBlock(data, starts[:2, :rows].copy(), stops[:2, :rows].copy(), values)
        lines_before += line_count


def _blocks(file: InputFile) -> Iterator[tuple[bytearray, int]]:
    """Whole lines, each ending in a bare newline, and how many they are."""
    chunks = file.chunks() if b"\0" not in file.start else _in_pieces(file.utf8)
    block, count, after_return = bytearray(), 0, False
    for index, chunk in enumerate(chunks):
        chunk = chunk.removeprefix(codecs.BOM_UTF8 if index == 0 else b"\n" if after_return else b"")
        after_return = chunk.endswith(b"\r")
        if b"\r" in chunk:
            chunk = chunk.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        count += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
        end = chunk.rfind(b"\n") + 1
        if end and (count > 1.25 * WORTH_COMPILING or len(block) > _BLOCK_BYTES):
            block += chunk[:end]
            yield block, count
            block, count = bytearray(chunk[end:]), 0
        else:
            block += chunk
    block += b"\n"
    yield block, count + 1


def _in_pieces(content: bytes) -> Iterator[bytes]:
    return (content[start : start + (1 << 20)] for start in range(0, len(content), 1 << 20))


class _NameTable:
    def __init__(self) -> None:
        self.count = 0
        self._slots = np.full(1 << 12, -1, np.int64)
        self._offsets = np.zeros(1 << 11, np.int64)
        self._pool = np.empty(1 << 16, np.uint8)

    def numbers(self, block: CellBlock) -> Rows:
        data, starts, stops, _ = block
        numbers = np.empty(starts.shape, np.int32)
        done = 0
        while True:
            done, self.count = kernels.number_names(
                data, starts, stops, done, numbers, self._slots, self._pool, self._offsets, self.count
            )
            if done == numbers.size:
                return numbers
            self._grow()

    def _grow(self) -> None:
        if self.count + 1 < len(self._offsets):
            self._pool = np.tile(self._pool, 2)
            return
        self._offsets = np.tile(self._offsets, 2)
        old, self._slots = self._slots, np.full(2 * len(self._slots), -1, np.int64)
        kernels.rehash(old, self._slots)

    def names(self, file: InputFile) -> tuple[str, ...]:
        joined = self._pool[: self._offsets[self.count]].tobytes()
        text = joined.decode() if joined.isascii() else decode(joined, file.path)
        return tuple(text.split("\n")[:-1])
