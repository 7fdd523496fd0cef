"""Lines of two names and a value, as in edge lists and search hits, without a Python object a line."""

import codecs
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.core.progress import core_count
from clansqt.formats.files import InputFile, decode
from clansqt.formats.numbers import named_cells as kernels
from clansqt.formats.numbers.floats import float_or_nan, parse_floats
from clansqt.formats.numbers.parsing import SLACK, parse_spans
from clansqt.model.arrays import NO_ROWS, Floats, Rows

T = TypeVar("T")

_CHUNK_BYTES = 1 << 20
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


@dataclass(frozen=True, kw_only=True)
class _Layout:
    separator: str | None
    """None means runs of blanks."""
    columns: tuple[int, int, int] = (0, 1, 2)
    """Those of the two names and the value."""
    width: int = 0
    """The number of cells that each row must have."""
    may_be_wider: bool = False
    skip_lines: int = 0
    comments: Sequence[str] = ("#",)
    """Lines that start so are skipped, as are empty ones and lone cells that start with #."""
    missing: float | None = None
    """What a value becomes that is absent, empty or NA. None makes that an error."""
    decimal_comma: bool = False
    as_typed: Callable[[str], float | None] | None = None
    """Reads what is no plain number, such as 25%. With `decimal_comma`, it gets commas and points swapped."""


class _Lines(NamedTuple):
    text: bytearray
    """Whole lines, each ending in a line feed, and then `SLACK` bytes."""
    number: int
    before: int


def read_named_pairs(file: InputFile, **layout: Any) -> NamedPairs:
    """`layout` holds fields of `_Layout`."""

    def with_digests(block: CellBlock) -> tuple[CellBlock, kernels.Words]:
        return block, kernels.name_digests(block.data, block.starts, block.stops)

    table, ends, values, rows = _NameTable(), [NO_ROWS], [np.empty(0)], 0
    for block, digests in _on_all_cores(file, _Layout(**layout), with_digests):
        ends.append(table.numbers(block, digests))
        values.append(block.values)
        rows += len(block.values)
        limits.check_items(len(table.names), file.path)
        limits.check_pairs(rows, file.path)
    joined = b"\n".join([*table.names, b""])
    names = (joined.decode() if joined.isascii() else decode(joined, file.path)).split("\n")[:-1]
    first, second = (np.concatenate([each[side::2] for each in ends]) for side in (0, 1))
    return NamedPairs(tuple(names), first, second, np.concatenate(values))


def cell_blocks(file: InputFile, **layout: Any) -> Iterator[CellBlock]:
    """`layout` holds fields of `_Layout`."""
    return _on_all_cores(file, _Layout(**layout), lambda block: block)


def _on_all_cores(file: InputFile, layout: _Layout, finish: Callable[[CellBlock], T]) -> Iterator[T]:
    def work(lines: _Lines) -> T:
        return finish(_cells(lines, layout, file.path))

    with ThreadPoolExecutor(core_count()) as pool:
        ahead: deque[Future[T]] = deque()
        for lines in _lines(file, layout.skip_lines):
            ahead.append(pool.submit(work, lines))
            if len(ahead) > 2 * core_count():
                yield ahead.popleft().result()
        yield from (each.result() for each in ahead)


def _lines(file: InputFile, skipped: int) -> Iterator[_Lines]:
    if b"\0" in file.start:
        chunks: Iterator[bytes] = (file.utf8[at : at + _CHUNK_BYTES] for at in range(0, len(file.utf8), _CHUNK_BYTES))
    else:
        chunks = file.chunks(_CHUNK_BYTES)
    rest, before, after_return = bytearray(), 0, False
    for index, chunk in enumerate(chain(chunks, [b"\n"])):
        chunk = chunk.removeprefix(codecs.BOM_UTF8 if index == 0 else b"\n" if after_return else b"")
        after_return = chunk.endswith(b"\r")
        chunk = with_line_feeds(chunk)
        while before < skipped and chunk:
            _, line_end, chunk = chunk.partition(b"\n")
            before += len(line_end)
        if end := chunk.rfind(b"\n") + 1:
            count = int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord("\n")))
            yield _Lines(bytearray().join((rest, memoryview(chunk)[:end], bytes(SLACK))), count, before)
            rest, before = bytearray(), before + count
        rest += chunk[end:]


def _cells(block: _Lines, layout: _Layout, path: Path) -> CellBlock:
    data, columns = np.frombuffer(block.text, np.uint8), layout.columns
    starts, stops = np.empty((2, 3, block.number), np.int64)
    lines = np.empty(block.number, np.int64)
    rows, stuck = kernels.split_rows(
        data,
        len(data) - SLACK,
        ord(layout.separator) if layout.separator else kernels.BLANKS,
        np.array(columns),
        layout.width,
        0 if layout.may_be_wider else layout.width,
        np.frombuffer("".join(f"{prefix}\n" for prefix in layout.comments).encode(), np.uint8),
        layout.decimal_comma,
        starts,
        stops,
        lines,
    )
    # A small file does not wait for the compiled parser.
    parse = parse_spans if len(data) > _CHUNK_BYTES / 2 else parse_floats
    values = parse(np.frombuffer(data.data.toreadonly(), np.uint8), starts[2, :rows], stops[2, :rows])
    unread = np.isnan(values)
    if layout.missing is not None:
        gaps = starts[2, :rows] == stops[2, :rows]
        values[gaps] = layout.missing
        unread &= ~gaps
    for row in np.flatnonzero(unread).tolist():
        cell = block.text[starts[2, row] : stops[2, row]].decode(errors="replace")
        values[row] = _typed_value(cell, layout, path, block.before + int(lines[row]) + 1)
    if stuck:
        needs = f"{layout.width} columns, with names" if layout.width else "names"
        problem = f"This row is ragged or cut short: it needs {needs} in columns {columns[0] + 1} and {columns[1] + 1}."
        raise UserError(problem, path, block.before + int(lines[rows]) + 1)
    return CellBlock(data, starts[:2, :rows].copy(), stops[:2, :rows].copy(), values)


def _typed_value(cell: str, layout: _Layout, path: Path, line: int) -> float:
    value = layout.as_typed(cell) if layout.as_typed else float_or_nan(cell)
    if value is not None and value == value:
        return value
    shown = cell[:60].translate(_SWAPPED_MARKS) if layout.decimal_comma else cell[:60]
    found = f"holds “{shown}”" if cell else "has no value"
    raise UserError(f"Column {layout.columns[2] + 1} should be a number, but {found}.", path, line)


class _NameTable:
    def __init__(self) -> None:
        self.names: list[bytes] = []
        self._slots = np.zeros((1, 3), np.uint64)

    def numbers(self, block: CellBlock, digests: kernels.Words) -> Rows:
        """Of the first and the second name of each row in turn."""
        known = len(self.names)
        if (needed := 2 * known + len(digests)) >= len(self._slots):
            self._grow(1 << needed.bit_length())
        numbers = np.empty(len(digests), np.int32)
        if kernels.number_digests(digests, self._slots, known, numbers) > known:
            highest = np.maximum.accumulate(np.append(known - 1, numbers))
            rows, sides = np.divmod(np.flatnonzero(numbers > highest[:-1]), 2)
            text = block.data.tobytes()
            spans = zip(block.starts[sides, rows].tolist(), block.stops[sides, rows].tolist(), strict=True)
            self.names += (text[start:stop] for start, stop in spans)
        return numbers

    def _grow(self, size: int) -> None:
        used = self._slots[self._slots[:, 2] > 0]
        self._slots = np.zeros((size, 3), np.uint64)
        kernels.number_digests(used[used[:, 2].argsort(), :2].copy(), self._slots, 0, np.empty(len(used), np.int32))
