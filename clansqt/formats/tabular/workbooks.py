"""Excel and OpenDocument workbooks."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from zipfile import BadZipFile, ZipFile

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.core.progress import report
from clansqt.formats.files import InputFile
from clansqt.model.cells import LINE_BREAK

Corner = tuple[int, int]

_OLE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_FREELY_SPANNED_CELLS = 5_000_000
_MOST_CELLS = 100_000_000


def is_workbook(file: InputFile) -> bool:
    """Other programs' documents start the same way, so the name or the first members must agree."""
    inside = any(mark in file.start for mark in (b"xl/workbook", b"xl/_rels", b"opendocument.spreadsheet"))
    return file.start.startswith((_OLE, _ZIP)) and (inside or file.name.lower().endswith(_SUFFIXES))


@remember_last
def sheet_texts(file: InputFile) -> dict[str, str]:
    """By name, visible sheets first. Each is tab-separated, with the sheet's row numbers as line numbers."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    # The library knows no merged cells in OpenDocument files.
    has_merges = b"opendocument" not in file.start[:200] and not file.name.lower().endswith(".ods")
    texts = {}
    with _workbook(file) as book:
        for each in sorted(book.sheets_metadata, key=lambda each: each.visible != SheetVisibleEnum.Visible):
            if each.typ == SheetTypeEnum.WorkSheet:
                report(f"Reading {file.name}")
                sheet = book.get_sheet_by_name(each.name, load_merged_cells=has_merges)
                _check_span(sheet.end or (0, 0), each.name, file)
                merged = sheet.merged_cell_ranges if has_merges else ()
                texts[each.name] = _text(sheet.to_python(skip_empty_area=False), merged, file.name)
    if not texts:
        raise UserError("The workbook has no sheet with cells.", file.path)
    return texts


def _check_span(last: Corner, name: str, file: InputFile) -> None:
    """Every cell from A1 on takes memory, even an empty one, and the library aborts when that runs out."""
    rows, columns = last[0] + 1, last[1] + 1
    most = min(_MOST_CELLS, max(_FREELY_SPANNED_CELLS, limits.MAX_PACKING_RATIO * len(file.data)))
    if rows * columns > most:
        raise UserError(
            f"The sheet “{name}” spans {rows:,} rows and {columns:,} columns, more than the limit of {most:,} cells. "
            "Delete the stray cells far below or beside the data.",
            file.path,
        )


def _text(rows: list[list[object]], merged: Iterable[tuple[Corner, Corner]], name: str) -> str:
    # A language or a meaning is often written once for all its rows.
    for (top, column), (bottom, right) in merged:
        for cells in rows[top + 1 : bottom + 1] if column == right else ():
            cells[column : column + 1] = rows[top][column : column + 1]
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for done, row in enumerate(rows):
        report(f"Reading {name}", done, len(rows))
        writer.writerow([value if value == "" else _shown(value) for value in row])
    return text.getvalue()


def _shown(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return LINE_BREAK.join(" ".join(line.split()) for line in str(value).splitlines() if line.strip())


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    from python_calamine import CalamineError, CalamineWorkbook

    # An .xls file is no archive, and the library reports a damaged one.
    with suppress(BadZipFile, NotImplementedError, ValueError), ZipFile(io.BytesIO(file.data)) as archive:
        limits.check_bytes(sum(entry.file_size for entry in archive.infolist()), file.stored_bytes, file.path)
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(file.data)) as book:
            yield book
    except CalamineError as error:
        advice = "Save the cells that hold the data in a new workbook, without a password."
        raise UserError(f"The workbook cannot be read: {error}. {advice}", file.path) from error
