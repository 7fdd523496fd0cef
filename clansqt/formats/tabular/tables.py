"""The cells of CSV, TSV and spreadsheet files, however they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.files import InputFile, decode
from clansqt.formats.tabular.cells import DecimalMark, decimal_mark, folded, is_number, restored_text
from clansqt.formats.tabular.workbooks import is_workbook, sheet_names, sheet_text

BLANKS = " "
"""As a delimiter: runs of spaces and tabs."""

_SAMPLE_ROWS = 400
_SAMPLE_CELLS = 20_000
_SAMPLE_BYTES = 1 << 21
_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\s')
_WORD = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')

Row = tuple[int, list[str]]
"""A line number and the cells there."""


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
    """Old Mac programs end lines with a bare carriage return."""
    return data if b"\n" in data else data.replace(b"\r", b"\n")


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
    def text(self) -> str:
        return self.file.text if self.name is None else sheet_text(self.file, self.name)

    def as_file(self) -> InputFile:
        return self.file if self.name is None else InputFile(self.path, lambda: io.BytesIO(self.utf8))

    @property
    def utf8(self) -> bytes:
        return with_line_feeds(self.file.utf8) if self.name is None else self.text.encode()

    @cached_property
    def _start(self) -> str:
        """Enough whole lines to judge the table by, without unpacking a large file."""
        if self.name is not None:
            return self.text[: self.text.find("\n", _SAMPLE_BYTES) + 1 or None]
        with self.file.open() as stream:
            start = stream.read(_SAMPLE_BYTES)
        if len(start) < _SAMPLE_BYTES or b"\0" in start:
            return self.text[: self.text.find("\n", _SAMPLE_BYTES) + 1 or None]
        whole_lines = start[: max(start.rfind(b"\n"), start.rfind(b"\r")) + 1]
        return decode(whole_lines, self.path)

    @cached_property
    def delimiter(self) -> str:
        if self.name is not None:
            return "\t"
        if hint := _SEPARATOR_HINT.match(self._start):
            return hint[1]
        lines = re.split(r"[\r\n]+", re.sub(r'"(?:[^"]|"")*"', "q", self._start[: 1 << 18]))[:60]
        lines = [line.strip(" ") for line in lines if line.strip() and not _is_comment([line])]
        # Commas also turn up inside cells, as decimal marks and between variants, so they come last.
        shares = {mark: sum(mark in line for line in lines) / max(len(lines), 1) for mark in "\t;,|"}
        best = max(shares, key=shares.__getitem__)
        if best == "," and all(re.fullmatch(r"[^,]*\s[+-]?\d+,\d\S*|[^,]*", line) for line in lines[1:]):
            return "," if "," in lines[0] and not re.search(r"\s[+-]?\d+,\d\S*$", lines[0]) else BLANKS
        return best if shares[best] >= 0.4 else BLANKS

    @cached_property
    def _quoting(self) -> bool:
        """Tab-separated files often use " as a letter, as ASJP's code does, and never as a quote."""
        if self.delimiter != "\t" or self.name is not None:
            return True
        unquoted = re.sub(r'(?<![^\t\r\n]) *"(?:[^"\t]|"")*" *(?![^\t\r\n])', "", self._start)
        names_with_tabs = re.sub(r'(?<![^\t\r\n])"(?:[^"\r\n]|"")*"(?![^\t\r\n])', "", unquoted)
        return not re.search(r'(?<![^\t\r\n])"', names_with_tabs)

    def split(self, text: str, first_line: int = 1) -> Iterator[Row]:
        """The rows that hold something other than a comment."""
        stream = io.StringIO(text, newline="")
        if self.delimiter == BLANKS:
            for line, content in enumerate(stream, first_line):
                cells = [bare or quoted.replace('""', '"') for quoted, bare in _WORD.findall(content)]
                if cells and not _is_comment([content.strip()]):
                    yield line, cells
            return
        quoting = csv.QUOTE_MINIMAL if self._quoting else csv.QUOTE_NONE
        reader = csv.reader(stream, delimiter=self.delimiter, quoting=quoting, skipinitialspace=True)  # type: ignore[arg-type]
        line = first_line
        try:
            for cells in reader:
                cells = [cell.strip() for cell in cells]
                if any(cells) and not _is_comment(cells):
                    yield line, cells
                line = first_line + reader.line_num
        except csv.Error as error:
            raise UserError("A cell opens with a quote that is never closed.", self.path, line) from error

    @cached_property
    def sample(self) -> list[Row]:
        """The first rows, from the header on if there is one. Titles above it are dropped."""
        rows: list[Row] = []
        for row in islice(self.split(self._start), _SAMPLE_ROWS):
            rows.append(row)
            if len(rows) > 12 and len(rows) * len(row[1]) > _SAMPLE_CELLS:
                break
        return rows[_title_rows([cells for _, cells in rows]) :]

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
        if list(widths) == [len(header) + 1] and all(cells[-1] for _, cells in self.sample[1:3]):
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
        return UserError(f"This row has {len(cells)} cells, but the header has {width}. {advice}", self.path, line)


def _is_comment(cells: Sequence[str]) -> bool:
    return cells[0].startswith(("#", "//")) and not any(cells[1:])


def _title_rows(rows: Sequence[Sequence[str]]) -> int:
    """How many rows on top are too narrow to belong to the table below them."""
    filled = [sum(map(bool, cells)) for cells in rows[:40]]
    for place, count in enumerate(filled[:-1]):
        below = filled[place + 1 : place + 11]
        usual = sorted(below)[len(below) // 2]
        is_triangle_tip = count <= 2 and below == list(range(count + 1, count + 1 + len(below)))
        if is_triangle_tip and len(below) > 1 and any(map(is_number, rows[place + 1][1:] or rows[place + 1])):
            return place
        is_prose = rows[place][0].startswith("#") and len(rows[place]) != len(rows[place + 1])
        is_narrow = len(rows[place]) < len(rows[place + 1]) - 1 or count <= usual / 2
        if count > 1 and not is_narrow and not is_prose:
            return place
    return 0
