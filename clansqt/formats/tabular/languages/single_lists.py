"""Word lists that have a sheet or a file for each language."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from clansqt.formats.files import InputFile
from clansqt.formats.tabular.cells import folded
from clansqt.formats.tabular.headings import are_codes, is_remark, role_of, role_within
from clansqt.formats.tabular.languages.long_tables import filled_down, guessed_roles
from clansqt.formats.tabular.tables import Sheet

_MOST_COLUMNS = 12


def is_one_list(sheet: Sheet) -> bool:
    """Whether the headings name meanings and words, but no languages."""
    if len(sheet.sample) < 2 or "form" not in map(role_of, sheet.sample[0][1][:_MOST_COLUMNS]):
        return False
    table = sheet.table(sample_only=True)
    roles = [role_of(heading) or role_within(heading) for heading in table.header]
    # A grid of languages may head its meanings with "Word".
    unnamed = [each for each, role in zip(table.header, roles, strict=True) if not role and not is_remark(each)]
    if "language" in roles or "meaning" not in roles or len(unnamed) > 2:
        return False
    meanings = table.column(roles.index("meaning"))
    if are_codes(table.column(roles.index("form"))):
        return False
    return len(set(meanings)) > len(meanings) / 2


def stacked(lists: Iterable[tuple[str, Sheet]], path: Path) -> Sheet:
    """One long table, whose columns are matched by their roles or else their headings."""
    headings = {"language": "Language"}
    rows: list[dict[str, str]] = []
    for language, sheet in lists:
        table = sheet.table()
        columns = {"language": [language] * len(table.lines)}
        for place, (heading, role) in enumerate(zip(table.header, guessed_roles(table), strict=True)):
            key = f"column {folded(heading)}" if role == "ignore" else role
            headings.setdefault(key, heading)
            columns[key] = filled_down(table.column(place)) if role == "meaning" else table.column(place)
        rows += (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    text = io.StringIO()
    writer = csv.DictWriter(text, headings, quoting=csv.QUOTE_ALL)
    writer.writerows([headings, *rows])
    return Sheet(InputFile(path, lambda: io.BytesIO(text.getvalue().encode())))
