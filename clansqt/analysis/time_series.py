"""Each item's distance from a reference, against its date."""

from dataclasses import dataclass

import numpy as np

from clansqt.analysis.dates import parse_year
from clansqt.analysis.distances import check_three, conversion, distances_from, left_out, method_note
from clansqt.analysis.naming import column_for, rows_named
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.model.arrays import Floats, Rows, mask_of
from clansqt.model.attributes import Attribute
from clansqt.model.document import Document
from clansqt.model.pairs import Pairs
from clansqt.model.recipe import Note

_DATE_COLUMNS = ("Year", "Date", "Time", "Dating")


@dataclass(frozen=True, eq=False)
class TimeSeries:
    reference: int
    rows: Rows
    years: Floats
    """Negative for BC."""
    distances: Floats
    notes: list[Note]


def time_series_of(document: Document) -> TimeSeries:
    settings, rows = document.views.time, document.rows
    check_three(len(rows))
    column = column_for(document, settings.date, _DATE_COLUMNS, "date")
    years = _years(column)[rows]
    dated = np.isfinite(years)
    blank = np.isnan(years) if column.is_numeric else column.values[rows] == ""
    unreadable = rows[~dated & ~blank]
    example = f" such as “{column.text(unreadable[0])}”" if len(unreadable) else ""
    if not dated.any():
        found = f"only values{example}" if example else "no values"
        raise UserError(
            f"The column “{column.name}” has {found}, and no date. "
            "Write dates as 1605, -200, 200 BC, 1100–1150 or 1948-12-10."
        )
    place = int(np.where(dated, years, np.inf).argmin())
    if settings.reference is not None:
        named = mask_of(rows_named(document, settings.reference, "reference"), document.size)[rows]
        if not named.any():
            raise UserError(f"The reference “{settings.reference}” is not among the items being shown.")
        place = int(named.argmax())
    distances, method = _from_reference(document.shown_pairs, place)
    placed = dated & ~np.isnan(distances)
    if not np.delete(placed, place).any():
        raise UserError(f"No dated item has a value with the reference, “{document.names[rows[place]]}”.")
    notes = [
        method_note(document, method),
        *left_out(document, rows[~dated & blank], "no date"),
        *left_out(document, unreadable, f"an unreadable date{example}"),
        *left_out(document, rows[dated & ~placed], "no value with the reference"),
    ]
    return TimeSeries(int(rows[place]), rows[placed], years[placed], distances[placed], notes)


@remember_last
def _years(column: Attribute) -> Floats:
    return column.values if column.is_numeric else np.array([parse_year(text) for text in column.values])


@remember_last
def _from_reference(pairs: Pairs, place: int) -> tuple[Floats, str]:
    return distances_from(pairs, place), conversion(pairs)[1]
