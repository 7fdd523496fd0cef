"""What stands around a matrix's numbers, judged by its first rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from clansqt.formats.tabular.cells import folded, is_gap, is_number, is_word, number, restored_text
from clansqt.formats.tabular.headings import describes_items
from clansqt.formats.tabular.tables import Sheet

Cells = Sequence[Sequence[str]]

CORNER = 60
"""So many rows and columns are looked at."""
WIDEST_SIDE = 10
_COUNTER = re.compile(r"(?i)(?:[vx]|col(?:umn)? ?)?([0-9]{1,9})")


@dataclass(frozen=True)
class Margins:
    columns: list[str] | None = None
    """The names above the numbers."""
    side: tuple[str, ...] = ()
    """The headings, perhaps empty, of the columns before the numbers."""
    label: int | None = None
    """Which of those names the rows."""
    named_last: bool = False
    """Each row of a triangle ends with its name, as lexicostatistics prints them."""

    @property
    def corner(self) -> str:
        return "" if self.label is None else self.side[self.label]


def margins_of(sheet: Sheet) -> Margins:
    rows = [_trimmed(cells[sheet.margin :]) for _, cells in sheet.sample]
    top, *body = rows
    if _is_named_last(rows):
        return Margins(None, ("",), 0, named_last=True)
    if all(len(cells) > 1 and re.fullmatch(r"\d+:", cells[0]) for cells in rows):
        return Margins(None, ("", ""), 1)  # Clustal's percent identities.
    top = [restored_text(cell) for cell in top]
    if described := _with_descriptions(top, body):
        return described
    labels = [restored_text(cells[0]) for cells in body]
    is_named = sum(map(is_word, labels)) > len(labels) / 2
    width = max(map(len, body), default=0)
    lacks_corner = bool(top[0]) and _agree(top, labels) and top[0] != top[1]
    if not (lacks_corner or _is_header(top, body, labels, is_named)):
        return Margins(None, ("",), 0) if is_named or _are_numbered(rows) else Margins()
    if not (is_named or lacks_corner or not top[0] or _agree(top[1:], labels) or width > len(top)):
        return Margins([top[0].removeprefix("# "), *top[1:]])  # numpy.savetxt puts # before a header.
    starts_with_name = bool(top[0] and body) and folded(top[0]) == folded(labels[0]) != folded(top[1])
    # R prints distances without the first row and the last column.
    is_printed = len(body) == len(top) > 2 and len(body[0]) == 2 and top[1:] == labels[:-1]
    if lacks_corner or starts_with_name or is_printed or (top[0] and all(len(cells) == len(top) + 1 for cells in body)):
        return Margins(top, ("",), 0)
    return Margins(top[1:], (top[0],), 0)


def are_counters(cells: Sequence[str]) -> bool:
    """Whether the cells only number the columns, as in 1, 2, 3 or V1, V2, V3."""
    numbers = [int(found[1]) if (found := _COUNTER.fullmatch(cell)) else None for cell in cells]
    return numbers in (list(range(len(cells))), list(range(1, len(cells) + 1)))


def mirrors(rows: Cells) -> bool:
    """Whether no two cells across the diagonal differ."""
    return all(
        _do_not_differ(cell, rows[column][row])
        for row, cells in enumerate(rows[:CORNER])
        for column, cell in enumerate(cells[:row])
        if row < len(rows[column])
    )


def _do_not_differ(one: str, other: str) -> bool:
    return one == other or is_gap(one) or is_gap(other) or number(one) == number(other)


def _trimmed(cells: list[str]) -> list[str]:
    return cells[: next(end for end in range(len(cells), 0, -1) if cells[end - 1])]


def _agree(across: Sequence[str], down: Sequence[str]) -> bool:
    shared = min(len(across), len(down))
    return shared > 1 and across[:shared] == down[:shared]


def _is_header(top: list[str], body: Cells, labels: Sequence[str], is_named: bool) -> bool:
    if sum(map(is_word, top[1:])) > (len(top) - 1) / 2:
        return True
    if not top[0]:
        return is_named or top[1:2] == labels[:1]
    if len(top) < 3:
        return False
    # Items may be named by numbers, which then run along both edges or count the columns.
    if is_word(top[0]):
        return _agree(top[1:], labels) or (are_counters(top[1:]) and len(body) != len(top) - 2)
    return are_counters(top) and len(body) >= min(len(top), 12) and mirrors(body) and not mirrors([top, *body])


def _are_numbered(rows: Cells) -> bool:
    """Whether a first column of whole numbers names the rows. As values, they would spoil the diagonal."""
    firsts = [cells[0] for cells in rows]
    if len(rows) < 4 or len(set(firsts)) < len(rows) or not all(first.isdecimal() for first in firsts):
        return False
    is_lower = len(rows[0]) < len(rows[-1])
    if is_lower and len(rows[0]) == 2:
        return True
    diagonal = {cells[-1] if is_lower else cells[min(row, len(cells) - 1)] for row, cells in enumerate(rows)}
    is_square = len(rows[0]) == len(rows[-1]) and mirrors(rows)
    return len(diagonal) > 1 and not is_square and (firsts[0] != "0" or are_counters(firsts))


def _is_named_last(rows: Cells) -> bool:
    return len({cells[-1] for cells in rows}) == len(rows) > 2 and all(
        len(cells) == len(rows[0]) + place and not is_number(cells[-1]) and not any(map(is_word, cells[:-1][:CORNER]))
        for place, cells in enumerate(rows[:CORNER])
    )


def _with_descriptions(top: list[str], body: Cells) -> Margins | None:
    """Row numbers, a family and the like may stand beside the names, if the header shows where they end."""
    side = [[cells[at] if at < len(cells) else "" for cells in body] for at in range(min(len(top), WIDEST_SIDE))]
    for start in range(2, len(side) - 1):
        if not all(is_description(top[at], side[at]) for at in range(start)):
            break
        if named := [at for at in range(start) if _agree(top[start:], side[at])]:
            if not are_counters(top[start:]):
                return Margins(top[start:], tuple(top[:start]), named[-1])
            # The header only repeats the rows' numbers, so the names stand beside those.
            distinct = [at for at in range(start) if at not in named and len(set(side[at])) == len(body)]
            return Margins(top[start:], tuple(top[:start]), (distinct or named)[0])
    return None


def is_description(heading: str, cells: Sequence[str]) -> bool:
    """Other numbers may be a column of the matrix, whose row is missing."""
    return not any(map(is_number, cells)) or are_counters(cells) or describes_items(heading, cells)
