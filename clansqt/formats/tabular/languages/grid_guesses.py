"""Which way a wide spreadsheet runs, what its columns are for, and what its cells hold."""

import re
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from clansqt.formats.tabular.cells import folded, is_gap, is_number
from clansqt.formats.tabular.headings import (
    are_answers,
    are_codes,
    describes_items,
    is_remark,
    mentions_remarks,
    numbers_rows,
    role_of,
    role_rank,
    role_within,
)
from clansqt.formats.tabular.languages.glosses import gloss_share
from clansqt.formats.tabular.languages.grids import grid_of
from clansqt.formats.tabular.tables import Table

_ENOUGH_GLOSSES = 0.3
_NAME = ("name", "nom", "имя")
"""A heading above the languages, or a meaning."""
_LEAST_DATA = 3
_EDGE = 4
"""The labels are looked for among this many columns."""


def label_column(table: Table) -> int:
    near = range(min(_EDGE, len(table.header) - 1))
    plain = [at for at in near if not _is_extra(table.header[at], table.column(at))]
    # "Feature 1" heads data, so among several named columns only those before the first plain one count.
    named = _headed_as_labels(table, near)
    if named and (len(named) == 1 or not plain or named[0] <= plain[0]):
        return named[0]
    if plain and _can_label(table, plain[0]):
        return plain[0]
    # Villages or Glottocodes describe languages, but name them where nothing else does.
    return next((at for at in near if at not in plain and _can_label(table, at)), (plain or [0])[0])


def _headed_as_labels(table: Table, near: range) -> list[int]:
    roles = {at: role for at in near if (role := role_of(table.header[at])) in ("language", "meaning", "feature")}
    if set(roles.values()) == {"language"}:
        # Of a language and its dialects, the finer names the rows.
        return [max(roles, key=lambda at: (len(set(table.column(at))), -role_rank(table.header[at])))]
    if roles:
        return list(roles)
    # "Name" and "Language" can be meanings too, but their words have no capitals.
    names = (at for at in near if folded(table.header[at]) in _NAME and _named_share(table.column(at)) > 0.9)
    far = (at for at, heading in enumerate(table.header) if role_of(heading) == "language")
    glosses = (at for at, heading in enumerate(table.header) if role_of(heading) == "meaning")
    return [
        *names,
        *(at for at in far if _share(table.column(at), str.islower) < 0.5),
        *(at for at in glosses if gloss_share(table.column(at)) >= _ENOUGH_GLOSSES),
    ][:1]


def _is_extra(heading: str, cells: Sequence[str]) -> bool:
    return numbers_rows(heading, cells) or describes_items(heading, cells)


def _can_label(table: Table, place: int) -> bool:
    cells, heading = table.column(place), table.header[place]
    is_data = gloss_share([heading]) and folded(heading) not in _NAME
    return not is_data and not numbers_rows(heading, cells) and len(set(cells)) > 0.7 * len(cells)


def runs_across(table: Table) -> bool | None:
    """Whether the languages are in the columns; None if nothing shows it."""
    place = label_column(table)
    down, across = table.column(place), table.header[:place] + table.header[place + 1 :]
    glosses = gloss_share(down) - gloss_share(across)
    if abs(glosses) >= _ENOUGH_GLOSSES:
        return glosses > 0
    if (corner := role_of(table.header[place])) in ("language", "meaning", "feature"):
        return corner != "language"
    if any(describes_items(each, table.column(at)) for at, each in enumerate(table.header) if not is_remark(each)):
        return False
    # Features and numbered meanings have digits in their labels, and languages have capitals.
    for looks_like_topic in (lambda label: any(map(str.isdigit, label)), str.islower):
        difference = _share(down, looks_like_topic) - _share(across, looks_like_topic)
        if abs(difference) > 0.6:
            return difference > 0
    return False if folded(table.header[place]) in _NAME else None


def guessed_roles(table: Table, transposed: bool) -> list[str]:
    labels = label_column(table)
    if not transposed and gloss_share(table.header[labels : labels + 1]) and folded(table.header[labels]) not in _NAME:
        labels = -1  # The languages' names are missing, and this is the first meaning.
    roles = []
    odd = set() if transposed else _unlike_meanings(table)
    for place, heading in enumerate(table.header):
        cells = table.column(place)
        is_before = place < labels < _EDGE and not (transposed and _are_words(cells))
        is_extra = is_before or place in odd or not heading or _is_extra(heading, cells)
        if transposed:
            is_about_rows = (role_of(heading) or role_within(heading)) in ("meaning", "cognate", "feature", "loan")
            is_extra = is_extra or is_about_rows or mentions_remarks(heading)
        if place == labels:
            roles.append("labels")
        elif transposed and roles[-1:] == ["data"] and _judges_words(table, place):
            roles.append("cognates")
        else:
            roles.append("data" if not is_extra else "ignore" if transposed else "attribute")
    return roles


def _unlike_meanings(table: Table) -> set[int]:
    """The columns on either side of the known meanings that hold names, where those hold words or codes."""
    known = [place for place, heading in enumerate(table.header) if gloss_share([heading])]
    if len(known) < max(_LEAST_DATA, _ENOUGH_GLOSSES * len(table.header)):
        return set()
    usual = [cell for place in known[:50] for cell in table.column(place)[:50]]
    outside = (place for place in range(len(table.header)) if not known[0] <= place <= known[-1])
    if not are_codes(usual) and _named_share(usual) > 0.5:
        return set()
    columns = {place: table.column(place) for place in outside}
    return {place for place, cells in columns.items() if _named_share(cells) > 0.9 and not are_codes(cells)}


def _named_share(cells: Sequence[str]) -> float:
    return _share([cell for cell in cells if not is_gap(cell)], lambda cell: cell[0].isupper() or is_number(cell))


def _are_words(cells: Sequence[str]) -> bool:
    """Unlike the numbers, codes and word classes that stand before a list's meanings."""
    return len(set(cells)) > 0.7 * len(cells) and _share(cells, lambda cell: any(map(str.isdigit, cell))) < 0.5


def _judges_words(table: Table, place: int) -> bool:
    """A language's column of words may be followed by one of their cognate sets."""
    neighbours = (at for at in (place - 1, place + 1) if at < len(table.header))
    return are_codes(table.column(place)) and not any(are_codes(table.column(at)) for at in neighbours)


def guessed_content(table: Table, roles: Sequence[str], transposed: bool) -> str | None:
    """Words, cognates or features; None if it could be either."""
    corner, _, topics, columns, *_ = grid_of(table, roles, transposed)
    cells = list(chain.from_iterable(column[:100] for column in columns[:100]))
    if not cells:
        return None
    is_binary = {cell for cell in cells if not is_gap(cell)} <= {"0", "1"}
    if is_binary or role_of(corner) == "feature":
        return "features"
    of_meanings = role_of(corner) == "meaning" or gloss_share(topics) >= _ENOUGH_GLOSSES
    if are_codes(cells):
        return "cognates" if of_meanings else "features"
    filled = [[cell for cell in column if not is_gap(cell)] for column in columns[:100]]
    variety = len(set(chain.from_iterable(filled))) / max(sum(map(len, filled)), 1)
    if of_meanings:
        return "words"
    if any(map(are_answers, filled)):
        return "features"
    if variety > 0.7:
        return "words"
    states = np.median([len(set(column)) for column in filled])
    return "features" if variety < 0.2 or states <= max(3, len(columns[0]) / 8) else None


def has_data(table: Table) -> bool:
    """False for a table that only describes its items, with their family, place or source."""
    if len(table.lines) < 2 or len(table.header) < 3 or folded(table.header[0]) in ("file", "filename"):
        return False
    if any(re.fullmatch(r"\w+_ID", heading) for heading in table.header[1:]):
        return False  # It refers to the other tables of a database.
    roles = guessed_roles(table, bool(runs_across(table)))
    if roles.count("attribute") > roles.count("data"):
        return False
    data = [table.column(place) for place, role in enumerate(roles) if role == "data"]
    cells = [cell for column in data[:50] for cell in column[:50] if not is_gap(cell)]
    is_measured = _share(cells, lambda cell: is_number(cell) and not are_codes([cell])) > 0.3
    is_prose = _share(cells, lambda cell: len(cell) > 40) > 0.2
    return len(data) >= (2 if runs_across(table) else _LEAST_DATA) and not is_measured and not is_prose


def _share(labels: Sequence[str], holds: Callable[[str], bool]) -> float:
    return sum(map(holds, labels)) / max(len(labels), 1)
