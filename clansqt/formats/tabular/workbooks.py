"""Excel and OpenDocument workbooks."""

import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clansqt.core.errors import UserError
from clansqt.core.progress import report
from clansqt.formats.files import InputFile

_OLE = b"\xd0\xcf\x11\xe0"
_ZIP = b"PK\x03\x04"
_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def is_workbook(file: InputFile) -> bool:
    """Other programs' documents start the same way, so the name or the first members must agree."""
    inside = any(mark in file.start for mark in (b"xl/workbook", b"xl/_rels", b"opendocument.spreadsheet"))
    return file.start.startswith((_OLE, _ZIP)) and (inside or file.name.lower().endswith(_SUFFIXES))


def sheet_names(file: InputFile) -> tuple[str, ...]:
    """Visible sheets first."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    with _workbook(file) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if not sheets:
        raise UserError("The workbook has no sheet with cells.", file.path)
    return tuple(sheet.name for sheet in sorted(sheets, key=lambda s: s.visible != SheetVisibleEnum.Visible))


def sheet_text(file: InputFile, name: str) -> str:
    """Tab-separated, with the sheet's row numbers as line numbers."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    report(f"Reading {file.name}")
    with _workbook(file) as book:
        # The library knows no merged cells in OpenDocument files.
        has_merges = b"opendocument" not in file.start[:200] and not file.name.lower().endswith(".ods")
        sheet = book.get_sheet_by_name(name, load_merged_cells=has_merges)
        rows = sheet.to_python(skip_empty_area=False)
        merged = sheet.merged_cell_ranges if has_merges else ()
    # A language or a meaning is often written once for all its rows.
    for (top, column), (bottom, right) in merged:
        for cells in rows[top + 1 : bottom + 1] if column == right else ():
            cells[column : column + 1] = rows[top][column : column + 1]
    for done, row in enumerate(rows):
        report(f"Reading {file.name}", done, len(rows))
        writer.writerow(map(_shown, row))
    return text.getvalue()


def _shown(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else " ".join(str(value).split())


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(file.data)) as book:
            yield book
    except CalamineError as error:
        advice = "If it has a password, save a copy without one."
        raise UserError(f"The workbook cannot be read: {error}. {advice}", file.path) from error
