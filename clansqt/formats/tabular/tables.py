"""The cells of CSV, TSV and spreadsheet files, however they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, compress, cycle, islice
from pathlib import Path
from typing import Any

from clansqt.core.errors import UserError
from clansqt.core.line_ends import with_line_feeds
from clansqt.core.progress import report
from clansqt.core.wording import counted
from clansqt.formats.files import InputFile, decode
from clansqt.formats.tabular.cells import DecimalMark, decimal_mark, folded, restored_text
from clansqt.formats.tabular.delimiters import BLANKS, delimiter_of
from clansqt.formats.tabular.titles import Row, title_rows, without_footnotes
from clansqt.formats.tabular.workbooks import is_workbook, sheet_texts

_SAMPLE_ROWS = 400
_SAMPLE_CELLS = 20_000
_SAMPLE_BYTES = 1 << 21
_BLOCK_CELLS = 5000
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


@dataclass(frozen=True, eq=False)
class Table:
    """Empty rows are gone, and each row is as wide as the header."""

    path: Path
    header: tuple[str, ...]
    cells: list[str]
    """Row after row, not yet stripped."""
    lines: list[int]
    """Where each row is in the file."""
    decimal_mark: DecimalMark
    _columns: dict[int, list[str]] = field(default_factory=dict, init=False)

    def place(self, heading: str) -> int | None:
        """Of the first column with this heading, whatever its case and spaces."""
        return next((at for at, each in enumerate(self.header) if folded(each) == folded(heading)), None)

    def column(self, place: int) -> list[str]:
        if place not in self._columns:
            self._columns[place] = list(map(str.strip, self.cells[place :: len(self.header)]))
        return self._columns[place]

    def row(self, place: int) -> list[str]:
        return list(map(str.strip, self.cells[place * len(self.header) : (place + 1) * len(self.header)]))


def read_table(file: InputFile, sheet: str | None = None) -> Table:
    """A table with a header, from the named or else the first sheet."""
    return Sheet(file, sheet).table()


class Sheet:
    """Delimited text. A workbook's sheet is turned into the same, a row a line."""

    def __init__(self, file: InputFile, name: str | None = None):
        self.file = file
        self.path = file.path
        self.names = tuple(sheet_texts(file)) if is_workbook(file) else ()
        self.name = next((each for each in self.names if name is None or folded(each) == folded(name)), None)
        if name is not None and self.name is None:
            known = f"The sheets are: {', '.join(self.names)}." if self.names else "It is not a workbook."
            raise UserError(f"There is no sheet “{name}”. {known}", self.path)

    @cached_property
    def _whole(self) -> bytes:
        return with_line_feeds(self.file.utf8) if self.name is None else sheet_texts(self.file)[self.name].encode()

    @cached_property
    def utf8(self) -> bytes:
        """With line feeds, and without footnotes."""
        return self._whole if self.delimiter == BLANKS else without_footnotes(self._whole, self.delimiter)

    @property
    def text(self) -> str:
        return self.utf8.decode()

    def as_file(self) -> InputFile:
        """A large file is left to be streamed."""
        return self.file if self._large_start else InputFile(self.path, lambda: io.BytesIO(self.utf8))

    @cached_property
    def _large_start(self) -> str | None:
        """The first whole lines of a file that is too large to unpack just for a look."""
        if self.name is not None or b"\0" in self.file.start:
            return None
        with self.file.open() as stream:
            start = stream.read(_SAMPLE_BYTES)
        if len(start) < _SAMPLE_BYTES:
            return None
        start = with_line_feeds(start)
        return decode(start[: start.rfind(b"\n") + 1], self.path)

    @cached_property
    def _start(self) -> str:
        return self._large_start or _first_lines(self._whole)

    @cached_property
    def delimiter(self) -> str:
        return "\t" if self.name is not None else delimiter_of(self._start)

    @cached_property
    def _quoting(self) -> bool:
        """Tab-separated files often use " as a letter, as ASJP's code does, and never as a quote."""
        if self.delimiter != "\t" or self.name is not None or '"' not in self._start:
            return True
        unquoted = re.sub(r'(?<![^\t\r\n]) *"(?:[^"\t]|"")*" *(?![^\t\r\n])', "", self._start)
        names_with_tabs = re.sub(r'(?<![^\t\r\n])"(?:[^"\r\n]|"")*"(?![^\t\r\n])', "", unquoted)
        return not re.search(r'(?<![^\t\r\n])"', names_with_tabs)

    @property
    def is_prose(self) -> bool:
        """Any prose splits at blanks, but not into rows of one length."""
        return self.delimiter == BLANKS and len({len(cells) for _, cells in self.sample}) > 1

    def split(self, text: str) -> Iterator[Row]:
        """The rows that hold something other than a comment."""
        return self._rows(io.StringIO(text).readlines(), 1)

    def _reader(self, lines: Iterable[str], *, strict: bool = False) -> Any:
        quoting = csv.QUOTE_MINIMAL if self._quoting else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True, strict=strict)  # type: ignore[arg-type]

    def _rows(self, lines: Sequence[str], first_line: int) -> Iterator[Row]:
        if self.delimiter == BLANKS:
            for line, content in enumerate(lines, first_line):
                cells = [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(content)]
                if any(cells) and not _is_comment([content.strip()]):
                    yield line, cells
            return
        reader, done = self._reader(lines), 0
        try:
            for cells in reader:
                # A stray quote swallows the lines up to the next one, which then closes no cell.
                if reader.line_num > done + 1:
                    next(self._reader(lines[done : reader.line_num], strict=True))
                cells = list(map(str.strip, cells))
                if any(cells) and not _is_comment(cells):
                    yield first_line + done, cells
                done = reader.line_num
        except csv.Error as error:
            problem = "A cell opens with a quote that is never closed."
            if reader.line_num == done + 1:
                problem = f"A cell is longer than the limit of {csv.field_size_limit():,} characters."
            raise UserError(problem, self.path, first_line + done) from error

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows, from the header on if there is one. Titles above it are dropped."""
        rows: list[Row] = []
        for row in islice(self.split(self._large_start or _first_lines(self.utf8)), _SAMPLE_ROWS):
            rows.append(row)
            if len(rows) > 12 and len(rows) * len(row[1]) > _SAMPLE_CELLS:
                break
        return rows[title_rows(rows) :]

    @property
    def captions(self) -> str:
        """The file's name, the sheet's, and the lines above the table."""
        above = self._start.split("\n", self.sample[0][0] - 1)[:-1]
        return "\n".join([self.file.name, self.name or "", *above])

    @cached_property
    def margin(self) -> int:
        """The number of empty columns on the left."""
        return min((next(at for at, cell in enumerate(cells) if cell) for _, cells in self.sample), default=0)

    @cached_property
    def decimal_mark(self) -> DecimalMark:
        if self.name is not None:
            return "."
        return decimal_mark((cell for _, cells in self.sample for cell in cells[:60]), self.delimiter)

    def table(self, *, sample_only: bool = False) -> Table:
        """`sample_only` is for a first look: it takes the first rows and forgives ragged ones."""
        if not self.sample:
            raise UserError("There is no table in this file.", self.path)
        header_line, header = self.sample[0]
        widths = Counter(len(cells) for _, cells in self.sample[1:])
        if list(widths) == [len(header) + 1] and any(cells[-1] for _, cells in self.sample[1:]):
            header = ["", *header]  # R leaves out the heading above its row names.
        # Where every row is padded to one width, cells without a heading are no sign of a ragged row.
        even = [header, *(cells for _, cells in self.sample[1:] if list(widths) == [len(header)])]
        width = next(end for end in range(len(header), 0, -1) if any(cells[end - 1] for cells in even))
        header = header[:width]
        if sample_only:
            lines = [line for line, _ in self.sample[1:]]
            cells = [cell for _, row in self.sample[1:] for cell in (row + [""] * width)[:width]]
        else:
            cells, lines = self._body(header_line, header)
        kept = [bool(header[at]) or any(map(str.strip, cells[at::width])) for at in range(width)]
        if not all(kept):
            cells = list(compress(cells, cycle(kept)))
        headings = tuple(map(restored_text, compress(header, kept)))
        return Table(self.path, headings, cells, lines, self.decimal_mark)

    def _body(self, header_line: int, header: list[str]) -> tuple[list[str], list[int]]:
        """Blocks of plain rows, which most tables consist of, are taken without a look at each."""
        cells: list[str] = []
        numbers: list[int] = []
        width, lines = len(header), io.StringIO(self.text).readlines()
        reader, done = self._reader(lines), 0
        while done < len(lines):
            report(f"Reading {self.file.name}", done, len(lines))
            rows, stop = [], len(lines)
            if self.delimiter != BLANKS:
                with suppress(csv.Error):
                    rows, stop = list(islice(reader, _BLOCK_CELLS // width + 1)), reader.line_num
            if done >= header_line and len(rows) == stop - done and _are_plain(rows, header):
                cells += chain.from_iterable(rows)
                numbers += range(done + 1, stop + 1)
            else:
                for line, row in self._rows(lines[done:stop], done + 1):
                    if line <= header_line or row[:width] == header:
                        continue
                    if len(row) < width or any(row[width:]):
                        raise self._ragged(line, row, width)
                    cells += row[:width]
                    numbers.append(line)
            done = stop
        return cells, numbers

    def _ragged(self, line: int, cells: Sequence[str], width: int) -> UserError:
        advice = (
            "Give every column a heading, and put cells that hold the separator in quotes."
            if len(cells) > width
            else "Add the missing cells; they may be empty."
        )
        problem = f"This row has {counted(len(cells), 'cell')}, but the header has {width}."
        return UserError(f"{problem} {advice}", self.path, line)


def _are_plain(rows: Sequence[Sequence[str]], header: Sequence[str]) -> bool:
    """Whether all are as wide as the header, and none can be empty, a comment or the header again."""
    if set(map(len, rows)) != {len(header)}:
        return False
    firsts = {row[0].strip() for row in rows}
    return header[0] not in firsts and {first[:1] for first in firsts}.isdisjoint(("", "#", "/"))


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "//")) and not any(cells[1:])


def _first_lines(utf8: bytes) -> str:
    return utf8[: utf8.find(b"\n", _SAMPLE_BYTES) + 1 or None].decode()
