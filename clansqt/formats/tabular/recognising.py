"""Which arrangement a sheet has, judged by its first rows."""

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.tabular.cells import folded, is_gap, is_number, restored_text
from clansqt.formats.tabular.edges.reading import EdgeSample
from clansqt.formats.tabular.headings import are_codes, role_of
from clansqt.formats.tabular.kinds import kind_named
from clansqt.formats.tabular.languages.grid_guesses import has_data
from clansqt.formats.tabular.languages.long_tables import has_long_headings, is_long
from clansqt.formats.tabular.matrices.margins import CORNER, Margins, margins_of, mirrors
from clansqt.formats.tabular.tables import Sheet

GRID = "grid"
"""Of words, cognates or features; the whole table decides which."""
_TELLING_ROWS = 6


def arrangement_of(sheet: Sheet) -> str | None:
    """None for a sheet that holds no data to compare."""
    if not sheet.sample or max(len(cells) for _, cells in sheet.sample) < 2:
        return None
    table = sheet.table(sample_only=True)
    # What clansqt writes says what it is, even if its items are called Language or source.
    if table.header[:2] == ("source", "target") and len(table.header) == 3:
        return "edges"
    if has_long_headings(table.header) and not kind_named(table.header[0]):
        return "long"
    if _is_matrix(sheet):
        return "matrix"
    if EdgeSample(sheet).is_edge_list():
        return "edges"
    if sheet.is_prose:
        return None
    return "long" if is_long(table) else GRID if has_data(table) else None


def is_plainly_a_matrix(file: InputFile) -> bool:
    """Whether names run along both edges, or else whole rows of numbers mirror each other."""
    sheet = Sheet(file)
    try:
        if len(sheet.sample) < 3:
            return False
    except UserError:
        return False
    margins = margins_of(sheet)
    body = [cells[sheet.margin :] for _, cells in sheet.sample[margins.columns is not None :]][:_TELLING_ROWS]
    if margins.label is not None and margins.columns:
        return _labels(margins, body) == list(map(folded, margins.columns[:_TELLING_ROWS]))
    if len(body) < _TELLING_ROWS:
        return False
    corner = [cells[len(margins.side) :][:_TELLING_ROWS] for cells in body]
    return (
        all(sum(map(is_number, cells)) == _TELLING_ROWS for cells in corner) and mirrors(corner) and _is_matrix(sheet)
    )


def _is_matrix(sheet: Sheet) -> bool:
    if len(sheet.sample) < 2:
        return False
    margins = margins_of(sheet)
    if margins.named_last:
        return True
    body = [cells[sheet.margin :] for _, cells in sheet.sample[margins.columns is not None :]]
    labels, columns = _labels(margins, body), [folded(name) for name in margins.columns or ()]
    if len(margins.side) > 1 or (len(labels) > 1 and labels == columns):
        return True
    rows = [cells[len(margins.side) :][:CORNER] for cells in body[:CORNER]]
    filled = [cell for cells in rows for cell in cells if not is_gap(cell)]
    if sum(map(is_number, filled)) <= 0.7 * len(filled):
        return False
    width = max(len(columns), *(len(cells) - len(margins.side) for cells in body))
    if margins.columns is None:
        is_edge_row = width == 3 and all(
            len(cells) == 3 and cells[0].isdecimal() and cells[1].isdecimal() for cells in rows
        )
        return len(body) <= width + 1 and (mirrors(rows) or not is_edge_row)
    shared = len(set(labels).intersection(columns))
    if shared >= min(len(set(labels)), len(columns)) / 2 > 0 and not all(map(is_number, labels)):
        return len(body) <= 2 * width
    is_topic = role_of(margins.corner) in ("meaning", "feature")
    if len(body) > width + 1 or is_topic:
        return False
    if len(body) >= min(width, 12) > 2 and mirrors(rows):
        return True
    if width <= 3 and EdgeSample(sheet).is_edge_list():
        return False
    return bool(kind_named(margins.corner)) or (width > 2 and not are_codes(list(filter(is_number, filled))))


def _labels(margins: Margins, body: list[list[str]]) -> list[str]:
    at = margins.label
    return [] if at is None else [folded(restored_text(cells[at])) for cells in body if at < len(cells)]
