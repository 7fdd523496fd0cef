"""Edge lists: two names and a value a row. Java CLANS's ("BioLayout") and CLANS 2's are among them."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.cells import folded, is_gap, is_number, restored_text
from clansqt.formats.tabular.kinds import (
    check_values,
    kind_from_diagonal,
    kind_named,
    look_like_evalues,
    which_kind,
)
from clansqt.formats.tabular.tables import BLANKS, Sheet
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note

_END = re.compile(r"(source|from|target|to|query|subject|first|second)(id|name|node)?")
_CLANS2_TYPES = {"att": Kind.ATTRACTION, "score": Kind.ATTRACTION, "hsp": Kind.EVALUE}


class EdgeSample:
    """The first rows of a sheet, seen as an edge list."""

    def __init__(self, sheet: Sheet):
        self.sheet = sheet
        rows = [cells for _, cells in sheet.sample]
        self.width = Counter(map(len, rows[1:] or rows)).most_common(1)[0][0]
        top, *body = rows = [(cells + [""] * self.width)[: self.width] for cells in rows]
        numeric = [at for at in range(self.width) if _are_numbers([cells[at] for cells in body])]
        self.has_header = any(top[at] and not is_number(top[at]) and not is_gap(top[at]) for at in numeric) or (
            not numeric and bool(_named_ends(top))
        )
        self.rows = body if self.has_header else rows
        self.header = top if self.has_header else [f"Column {at + 1}" for at in range(self.width)]

    def column(self, place: int) -> list[str]:
        return [cells[place] for cells in self.rows]

    @property
    def is_javas(self) -> bool:
        """Java CLANS takes the values as attractions, and so may we where the file was made for it."""
        is_marked = self.sheet.file.name.lower().endswith((".clans", ".layout")) or self.sheet.file.head[:2] == "//"
        return is_marked and not self.has_header

    def guessed_roles(self) -> list[str]:
        used = [at for at in range(self.width) if any(self.column(at))]
        if self.has_header and len(used) > 3 and not self.header[used[0]]:
            del used[0]  # The row numbers that pandas and R add.
        ends = (_named_ends(self.header) if self.has_header else None) or used[:2]
        numeric = [at for at in used if at not in ends and _are_numbers(self.column(at))]
        named = [at for at in numeric if kind_named(self.header[at])]
        roles = dict(zip(ends, ("first", "second"), strict=False)) | dict.fromkeys((named or numeric)[:1], "value")
        return [roles.get(at, "ignore") for at in range(self.width)]

    def is_edge_list(self) -> bool:
        roles = self.guessed_roles()
        if "second" not in roles:
            return False
        first, second = (self.column(roles.index(role)) for role in ("first", "second"))
        overlaps = len(set(first) & set(second)) >= max(min(len(set(first)), len(set(second))) / 4, 1)
        is_named = self.has_header and bool(_named_ends(self.header))
        if "value" not in roles:
            is_even = all(len(cells) == self.width for _, cells in self.sheet.sample)
            is_bare = roles.count("ignore") == sum(not any(self.column(at)) for at in range(self.width))
            return is_named or (is_even and is_bare and (overlaps or self.is_javas))
        if self.has_header:
            return (
                is_named
                or bool(kind_named(self.header[roles.index("value")]))
                or (overlaps and self.width <= 4 and not _are_numbers(second))
            )
        return sum(any(self.column(at)) for at in range(self.width)) <= 4


def read_edge_list(sample: EdgeSample, roles: Sequence[str], chosen: Kind | None) -> Reading:
    from clansqt.formats.named_pairs import read_named_pairs

    sheet = sample.sheet
    if roles.count("first") != 1 or roles.count("second") != 1 or roles.count("value") > 1:
        question = "One column must hold the first item, one the second, and at most one the value."
        raise Question(question, sheet.path, "roles", {}, "Use --role COLUMN=first, second or value.")
    if not sample.rows:
        raise UserError("The list has a header but no pairs.", sheet.path, sheet.sample[0][0])
    value = roles.index("value") if "value" in roles else None
    names, first, second, values = read_named_pairs(
        sheet.as_file(),
        separator=None if sheet.delimiter == BLANKS else sheet.delimiter,
        columns=(roles.index("first"), roles.index("second"), sample.width if value is None else value),
        width=sample.width,
        skip_lines=sheet.sample[sample.has_header][0] - 1,
        comments=("# ", "#\t", "##", "//"),
        missing=1.0 if value is None else np.nan,
        decimal_comma=sheet.decimal_mark == ",",
    )
    notes = []
    if not (known := np.isfinite(values)).all():
        notes.append(Note(f"{len(values) - np.count_nonzero(known):,} rows have no value, and so give no edge."))
        first, second, values = first[known], second[known], values[known]
    rows = PairList(len(names), Kind.ATTRACTION, first, second, values)
    check_values(chosen or Kind.ATTRACTION, values[first != second], sheet.path)
    kind = chosen or (Kind.ATTRACTION if value is None else _stated_kind(sample, value, rows, notes))
    check_values(kind, values, sheet.path)
    # Repeated rows are not independent hits, whose E-values would multiply.
    pairs = PairList(len(names), kind, first, second, values, best_only=kind in (Kind.EVALUE, Kind.SCORE))
    if repeats := int(np.count_nonzero(first != second)) - pairs.count:
        notes.append(Note(f"{repeats:,} rows repeat a pair, in either direction. Each pair's values were merged."))
    return Reading(Document(tuple(map(restored_text, names)), pairs), tuple(notes))


def _stated_kind(sample: EdgeSample, value: int, rows: PairList, notes: list[Note]) -> Kind:
    types = {cells[value + 1].lower() for cells in sample.rows} if value + 1 < sample.width else set()
    if typed := [kind for name, kind in _CLANS2_TYPES.items() if name in types]:
        return typed[0]
    if named := kind_named(sample.header[value]):
        return named
    if sample.is_javas and not look_like_evalues(rows.values):
        notes.append(Note("The values were read as attractions, as Java CLANS reads such a list."))
        return Kind.ATTRACTION
    is_self = rows.first == rows.second
    if is_self.any():
        diagonal, largest = np.full((2, rows.size), np.nan)
        diagonal[rows.first[is_self]] = rows.values[is_self]
        others = rows.values[~is_self]
        for ends in (rows.first, rows.second):
            np.fmax.at(largest, ends[~is_self], others)
        if shown := kind_from_diagonal(diagonal, largest, others):
            notes.append(Note(f"The values were read as {shown} values, going by each item's value with itself."))
            return shown
    raise which_kind(sample.sheet.path)


def _are_numbers(cells: Sequence[str]) -> bool:
    """Mostly, so that a stray word gets its own message later."""
    filled = [cell for cell in cells if not is_gap(cell)]
    return sum(map(is_number, filled)) > len(filled) / 2


def _named_ends(header: Sequence[str]) -> list[int] | None:
    """Columns headed "source" and "target", or "Language A" and "Language B"."""
    keys = [folded(heading.lstrip("#")) for heading in header[:4]]
    if len(ends := [at for at, key in enumerate(keys) if _END.fullmatch(key)]) == 2:
        return ends
    for at, key in enumerate(keys[:-1]):
        follower = {"1": "2", "a": "b", "i": "j", "x": "y"}.get(key[-1:])
        is_series = folded("".join(header[at + 2 : at + 3])) in (f"{key[:-1]}3", f"{key[:-1]}c")
        if follower and keys[at + 1] == key[:-1] + follower and not is_series and not any(keys[:at]):
            return [at, at + 1]
    return None
