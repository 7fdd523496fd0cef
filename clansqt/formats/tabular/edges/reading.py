"""Edge lists: two names and a value a row. Java CLANS's ("BioLayout") and CLANS 2's are among them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING
from unicodedata import normalize

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.formats.reader import Reading
from clansqt.formats.tabular.cells import folded, is_gap, is_number, is_word, number, restored_text
from clansqt.formats.tabular.delimiters import BLANKS
from clansqt.formats.tabular.edges.pair_rows import rows_reading
from clansqt.formats.tabular.headings import role_of
from clansqt.formats.tabular.kinds import Clues, kind_from_diagonal, kind_named, look_like_evalues
from clansqt.formats.tabular.matrices.margins import are_counters
from clansqt.formats.tabular.tables import Sheet
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note

if TYPE_CHECKING:
    from clansqt.formats.named_pairs import NamedPairs

_END = re.compile(r"(source|from|target|to|query|subject|first|second)(id|name|node)?")
_VALUE = re.compile(r"value|weight|score|count|[dnw]")
_CLANS2_TYPES = {"att": Kind.ATTRACTION, "score": Kind.ATTRACTION, "hsp": Kind.EVALUE}


class EdgeSample:
    """The first rows of a sheet, seen as an edge list."""

    def __init__(self, sheet: Sheet):
        self.sheet = sheet
        rows = [cells for _, cells in sheet.sample]
        self.width = Counter(map(len, rows[1:] or rows)).most_common(1)[0][0]
        if self._is_marked_as_javas and sheet.delimiter == BLANKS:
            self.width = min(max(map(len, rows)), 3)
        elif len(rows[0]) == self.width - 1 > 2 and all(map(is_word, rows[0])):
            rows[0] = ["", *rows[0]]  # R leaves out the heading above its row numbers.
        top, *body = rows = [(cells + [""] * self.width)[: self.width] for cells in rows]
        self.has_header = _is_header(top, body)
        self.rows = body if self.has_header else rows
        self.header = top if self.has_header else [f"Column {at + 1}" for at in range(self.width)]

    def column(self, place: int) -> list[str]:
        return [cells[place] for cells in self.rows]

    @property
    def _is_marked_as_javas(self) -> bool:
        return self.sheet.file.name.lower().endswith((".clans", ".layout")) or self.sheet.file.head[:2] == "//"

    @property
    def is_javas(self) -> bool:
        """Java CLANS takes the values as attractions, and so may we where the file was made for it."""
        return self._is_marked_as_javas and not self.has_header

    def guessed_roles(self) -> list[str]:
        used = [at for at in range(self.width) if any(self.column(at))]
        if self.has_header and len(used) > 3 and not self.header[used[0]]:
            del used[0]  # The row numbers that pandas and R add.
        ends = (_named_ends(self.header) if self.has_header else None) or used[:2]
        # Each item may be followed by a column about it.
        if len(used) > 4 and ends == used[:2] and not self._overlap(*ends) and self._overlap(used[0], used[2]):
            ends = used[:3:2]
        numeric = [at for at in used if at not in ends and _are_numbers(self.column(at))]
        named = [at for at in numeric if kind_named(self.header[at])]
        named += (at for at in numeric if re.search("(?i)score|weight", self.header[at]))
        roles = dict(zip(ends, ("first", "second"), strict=False)) | dict.fromkeys((named or numeric)[:1], "value")
        return [roles.get(at, "ignore") for at in range(self.width)]

    def is_edge_list(self) -> bool:
        roles = self.guessed_roles()
        if "second" not in roles:
            return False
        second = self.column(roles.index("second"))
        overlaps = self._overlap(roles.index("first"), roles.index("second"))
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
        return sum(any(self.column(at)) for at in range(self.width)) <= 4 or (overlaps and not _are_numbers(second))

    def _overlap(self, one: int, other: int) -> bool:
        """Whether two columns name the same items."""
        first, second = set(self.column(one)), set(self.column(other))
        return len(first & second) >= max(min(len(first), len(second)) / 4, 1)


def read_edge_list(sample: EdgeSample, roles: Sequence[str], chosen: Kind | None) -> Reading:
    sheet = sample.sheet
    if roles.count("first") != 1 or roles.count("second") != 1 or roles.count("value") > 1:
        question = "One column must hold the first item, one the second, and at most one the value."
        raise Question(question, sheet.path, "roles", {}, "Use --role COLUMN=first, second or value.")
    if not sample.rows:
        raise UserError("The list has a header but no pairs.", sheet.path, sheet.sample[0][0])
    value = roles.index("value") if "value" in roles else None
    names, first, second, values = _read_rows(sample, roles.index("first"), roles.index("second"), value)
    names = tuple(map(restored_text, names))
    reading = rows_reading(
        names, first, second, values, sheet.path, lambda rows: (chosen, []) if chosen else _kind(sample, value, rows)
    )
    return replace(reading, notes=(*reading.notes, *_notes_on_columns(sample, roles), *_notes_on_names(names)))


def _read_rows(sample: EdgeSample, first: int, second: int, value: int | None) -> "NamedPairs":
    from clansqt.formats.named_pairs import read_named_pairs

    sheet, is_blank = sample.sheet, sample.sheet.delimiter == BLANKS
    comments = ["#" if is_blank else "# ", "//"]
    if sample.has_header and not is_blank:
        comments.append(sheet.delimiter.join(sample.header))  # It comes again where files were joined.
    return read_named_pairs(
        sheet.as_file(),
        separator=None if is_blank else sheet.delimiter,
        columns=(first, second, sample.width if value is None else value),
        # Java CLANS lets a row leave its value out.
        width=0 if sample.is_javas else sample.width,
        missing=1.0 if value is None or sample.is_javas else np.nan,
        skip_lines=sheet.sample[sample.has_header][0] - 1,
        comments=comments,
        decimal_comma=sheet.decimal_mark == ",",
        as_typed=partial(number, mark=sheet.decimal_mark and "."),
    )


def _kind(sample: EdgeSample, value: int | None, rows: PairList) -> tuple[Kind, list[Note]]:
    if value is None:
        return Kind.ATTRACTION, [Note("The list has no values, so all its pairs attract equally.")]
    types = {cells[value + 1].lower() for cells in sample.rows} if value + 1 < sample.width else set()
    if typed := [kind for name, kind in _CLANS2_TYPES.items() if name in types]:
        return typed[0], []
    if sample.is_javas and not look_like_evalues(rows.values):
        return Kind.ATTRACTION, [Note("The values were read as attractions, as Java CLANS reads such a list.")]
    shown = None
    if np.count_nonzero(is_self := rows.first == rows.second) > rows.size / 2:
        diagonal, largest = np.full((2, rows.size), np.nan)
        diagonal[rows.first[is_self]] = rows.values[is_self]
        others = rows.values[~is_self]
        for ends in (rows.first, rows.second):
            np.fmax.at(largest, ends[~is_self], others)
        shown = kind_from_diagonal(diagonal, largest, others)
    heading = sample.header[value]
    return Clues(None, kind_named(heading), f"{heading}\n{sample.sheet.captions}").decide(shown, sample.sheet.path)


def _notes_on_columns(sample: EdgeSample, roles: Sequence[str]) -> list[Note]:
    columns = [(sample.header[at], role) for at, role in enumerate(roles) if _are_numbers(sample.column(at))]
    used = [heading for heading, role in columns if role == "value"]
    others = tuple(heading for heading, role in columns if role == "ignore" and heading)
    return [Note(f"The values are those of “{used[0]}”. Other columns of numbers", others)] if used and others else []


def _notes_on_names(names: Sequence[str]) -> list[Note]:
    keys = [normalize("NFKC", name).casefold().rstrip(".") for name in names]
    counts = Counter(keys)
    alike = tuple(name for name, key in zip(names, keys, strict=True) if counts[key] > 1)
    return [Note("Names that look alike but are not the same. They were kept apart", alike)] if alike else []


def _is_header(top: list[str], body: Sequence[Sequence[str]]) -> bool:
    columns = [[cells[at] for cells in body] for at in range(len(top))]
    numeric = [at for at, cells in enumerate(columns) if _are_numbers(cells)]
    if are_counters(top) and len(numeric) < len(top) - 1:
        return True  # pandas numbers columns that have no names.
    words = [top[at] for at in numeric if is_word(top[at])]
    if role_of(top[0]) and top[0] not in columns[0]:
        return True
    if any(kind_named(word) or _VALUE.fullmatch(folded(word)) for word in words):
        return True
    # A first row with a slip in its value names items that come again.
    cells = {cell for at, column in enumerate(columns) if at not in numeric for cell in column if cell}
    return cells.isdisjoint(top) and bool(words or (not numeric and not any(map(is_number, top)) and _named_ends(top)))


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
