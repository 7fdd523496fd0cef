"""The cells of CSV, TSV and spreadsheet files, however they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.core.wording import counted
from clansqt.formats.files import InputFile, decode
from clansqt.formats.tabular.cells import DecimalMark, decimal_mark, folded, restored_text
from clansqt.formats.tabular.delimiters import BLANKS, delimiter_of
from clansqt.formats.tabular.titles import Row, title_rows, without_footnotes
from clansqt.formats.tabular.workbooks import is_workbook, sheet_names, sheet_text

_SAMPLE_ROWS = 400
_SAMPLE_CELLS = 20_000
_SAMPLE_BYTES = 1 << 21
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')


@dataclass(frozen=True, eq=False)
class Table:
    """Cells are stripped, empty rows are gone, and each row is as wide as the header."""

    path: Path
    header: tuple[str, ...]
    rows: list[list[str]]
    lines: list[int]
    """Where each row is in the file."""

    def place(self, heading: str) -> int | None:
        """Of the first column with this heading, whatever its case and spaces."""
        return next((at for at, each in enumerate(self.header) if folded(each) == folded(heading)), None)

    def column(self, place: int) -> list[str]:
        return [row[place] for row in self.rows]


def read_table(file: InputFile, sheet: str | None = None) -> Table:
    """A table with a header, from the named or else the first sheet."""
    return Sheet(file, sheet).table()


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


class Sheet:
    """Delimited text. A workbook's sheet is turned into the same, a row a line."""

    def __init__(self, file: InputFile, name: str | None = None):
        self.file = file
        self.path = file.path
        self.names = sheet_names(file) if is_workbook(file) else ()
        self.name = next((each for each in self.names if name is None or folded(each) == folded(name)), None)
        if name is not None and self.name is None:
            known = f"The sheets are: {', '.join(self.names)}." if self.names else "It is not a workbook."
            raise UserError(f"There is no sheet “{name}”. {known}", self.path)

    @cached_property
    def _whole(self) -> bytes:
        return with_line_feeds(self.file.utf8) if self.name is None else sheet_text(self.file, self.name).encode()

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

    def split(self, text: str) -> Iterator[Row]:
        """The rows that hold something other than a comment."""
        stream = io.StringIO(text, newline="")
        if self.delimiter == BLANKS:
            for line, content in enumerate(stream, 1):
                cells = [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(content)]
                if cells and not _is_comment([content.strip()]):
                    yield line, cells
            return
        quoting = csv.QUOTE_MINIMAL if self._quoting else csv.QUOTE_NONE
        parse = partial(csv.reader, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True)  # type: ignore[arg-type]
        reader, line, start = parse(stream), 1, 0
        try:
            for cells in reader:
                # A stray quote swallows the lines up to the next one, which then closes no cell.
                if reader.line_num > line:
                    next(parse(io.StringIO(text[start : stream.tell()]), strict=True))
                cells = list(map(str.strip, cells))
                if any(cells) and not _is_comment(cells):
                    yield line, cells
                line, start = reader.line_num + 1, stream.tell()
        except csv.Error as error:
            raise UserError("A cell opens with a quote that is never closed.", self.path, line) from error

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
        width = max(at for at, cell in enumerate(header) if cell) + 1
        rows, lines = [], []
        for line, cells in self.sample if sample_only else self.split(self.text):
            if line <= header_line or cells == header:
                continue
            if len(cells) != width:
                if not sample_only and (len(cells) < width or any(cells[width:])):
                    raise self._ragged(line, cells, width)
                cells = cells[:width] + [""] * (width - len(cells))
            if not len(rows) % 20_000:
                report(f"Reading {self.file.name}")
            rows.append(cells)
            lines.append(line)
        kept = [at for at in range(width) if header[at] or any(row[at] for row in rows)]
        if len(kept) < width:
            rows = [[row[at] for at in kept] for row in rows]
        return Table(self.path, tuple(restored_text(header[at]) for at in kept), rows, lines)

    def _ragged(self, line: int, cells: Sequence[str], width: int) -> UserError:
        advice = (
            "Give every column a heading, and put cells that hold the separator in quotes."
            if len(cells) > width
            else "Add the missing cells; they may be empty."
        )
        problem = f"This row has {counted(len(cells), 'cell')}, but the header has {width}."
        return UserError(f"{problem} {advice}", self.path, line)


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "//")) and not any(cells[1:])


def _first_lines(utf8: bytes) -> str:
    return utf8[: utf8.find(b"\n", _SAMPLE_BYTES) + 1 or None].decode()
