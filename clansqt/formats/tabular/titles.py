"""Titles above a table and footnotes below it."""

import re
from collections.abc import Sequence

from clansqt.formats.tabular.cells import is_gap, is_number, is_word
from clansqt.formats.tabular.headings import role_of

Row = tuple[int, list[str]]
"""A line number and the cells there."""

_MOST_TITLES = 40
_NEAR = 12
_FOOTNOTE_BYTES = 2000


def title_rows(rows: Sequence[Row]) -> int:
    """How many rows on top do not belong to the table below them."""
    return next((at for at in range(min(len(rows) - 1, _MOST_TITLES)) if not _is_title(rows[at:])), 0)


def without_footnotes(data: bytes, delimiter: str) -> bytes:
    """Footnotes are the last lines, after an empty one, each a single cell of prose."""
    padding = f"{delimiter} ".encode()
    end, position = len(data), len(data)
    for line in reversed(data[-_FOOTNOTE_BYTES:].split(b"\n")[1:]):
        position -= len(line) + 1
        text = line.strip(padding)
        is_one_cell = delimiter.encode() not in text or re.fullmatch(rb'"[^"]*"', text)
        if not text:
            end = position + 1
        elif not (is_one_cell and re.search(rb": | \S+ ", text)):
            break
    return data[:end] if data[end:].strip(padding + b"\n") else data


def _is_title(rows: Sequence[Row]) -> bool:
    (line, cells), (next_line, following), *_ = rows
    count, *below = (sum(map(bool, cells)) for _, cells in rows[:11])
    if count <= 2 and below == list(range(count + 1, count + 1 + len(below))) and _is_triangle_tip(rows):
        return False
    # Of two rows of headings, the one whose corner says what stands below it is the header.
    has_one_corner = len(cells) == len(following) and count > 2 and bool(cells[0]) != bool(following[0])
    if has_one_corner and role_of(cells[0] or following[0]) in ("language", "meaning", "feature"):
        return not cells[0] and not any(map(is_number, following))
    if count == 1 or (cells[0].startswith("#") and len(cells) != len(following)):
        return True
    is_set_off = next_line > line + 1
    if len(cells) < len(following) - 1 or count <= sorted(below)[len(below) // 2] / 2:
        return True
    # A row that is one cell short may also be R's header, which has no corner.
    if len(cells) < len(following) and is_set_off and all(following[:_NEAR]):
        return not any(map(is_number, following)) or _heads(rows[1:])
    return (is_set_off or count < below[0] or len(cells) != len(following)) and _heads(rows[1:])


def _is_triangle_tip(rows: Sequence[Row]) -> bool:
    """A title above a triangle with a diagonal looks like the first name of one without."""
    lines = [line for line, _ in rows[:3]]
    if len(lines) < 3 or not any(map(is_number, rows[1][1])):
        return False
    first, *ends = (next(filter(None, reversed(cells))) for _, cells in rows[:_NEAR])
    has_own_diagonal = len(set(ends)) == 1 and first != ends[0] and len(ends) > 2
    return not has_own_diagonal and lines[1] - lines[0] <= lines[2] - lines[1]


def _heads(rows: Sequence[Row]) -> bool:
    """Whether the first row is plainly a header: it names roles, or has words above columns of numbers."""
    top, *body = (cells[:_NEAR] for _, cells in rows[:_NEAR])
    columns = [[cells[at] for cells in body if at < len(cells)] for at in range(len(top))]
    if any(heading and heading in column for heading, column in zip(top, columns, strict=True)):
        return False
    if len(set(map(role_of, top)) - {None}) >= 2:
        return True
    above_numbers = (heading for heading, column in zip(top, columns, strict=True) if _is_numeric(column))
    return not any(map(is_number, top)) and any(map(is_word, above_numbers))


def _is_numeric(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_gap(cell)]
    return bool(filled) and all(map(is_number, filled))
