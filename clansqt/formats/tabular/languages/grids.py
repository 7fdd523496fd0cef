"""Wide spreadsheets: languages along one edge, meanings or features along the other."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.questions import Question
from clansqt.formats.tabular.cells import restored_text, typed_attribute
from clansqt.formats.tabular.headings import (
    describes_items,
)
from clansqt.formats.tabular.tables import Table
from clansqt.model.cells import GAPS
from clansqt.model.dataset import Dataset
from clansqt.model.features import feature_table
from clansqt.model.names import distinct_names
from clansqt.model.recipe import Note
from clansqt.model.wordlists import word_lists


class Grid(NamedTuple):
    corner: str
    languages: list[str]
    topics: list[str]
    """The meanings or features."""
    cells: Sequence[Sequence[str]]
    """For each topic, a cell a language."""
    attributes: Sequence[tuple[str, Sequence[str]]]
    judgements: list[str] | None = None
    """Cognate sets beside words, topic after topic."""


def with_synonyms_joined(table: Table, roles: Sequence[str]) -> tuple[Table, list[Note]]:
    """With the languages in columns, a sparse row without a meaning of its own continues the one above."""
    if "labels" not in roles:
        return table, []
    place, data = roles.index("labels"), [at for at, role in enumerate(roles) if role == "data"]
    rows: list[list[str]] = []
    lines, joined = [], []
    for line, row in zip(table.lines, map(table.row, range(len(table.lines))), strict=True):
        if rows and row[place] in ("", rows[-1][place]) and 0 < sum(bool(row[at]) for at in data) <= len(data) / 2:
            row[place] = ""
            rows[-1] = [", ".join(filter(None, both)) for both in zip(rows[-1], row, strict=True)]
            joined.append(rows[-1][place])
        else:
            rows.append(row)
            lines.append(line)
    if not joined:
        return table, []
    note = Note("Meanings whose synonyms go on in the next row", tuple(dict.fromkeys(joined)))
    return replace(table, cells=list(chain.from_iterable(rows)), lines=lines), [note]


def grid_dataset(table: Table, roles: Sequence[str], transposed: bool, content: str) -> Dataset:
    _, names, topics, columns, described, judgements = grid_of(table, roles, transposed)
    headings = distinct_names([heading or "Unnamed column" for heading, _ in described])
    attributes = [typed_attribute(name, cells) for name, (_, cells) in zip(headings, described, strict=True)]
    if content == "features":
        return feature_table(names, distinct_names(topics), columns, attributes)
    language = np.tile(np.arange(len(names)), len(topics))
    meanings = [topic for topic in distinct_names(topics) for _ in names]
    cells = list(chain.from_iterable(columns))
    if content == "cognates":
        return word_lists(names, language, meanings, cognates=cells, attributes=attributes, unjudged=GAPS)
    return word_lists(names, language, meanings, cells, judgements, attributes=attributes)


def grid_of(table: Table, roles: Sequence[str], transposed: bool) -> Grid:
    data = [place for place, role in enumerate(roles) if role == "data"]
    if roles.count("labels") != 1 or not data:
        labelled = "meanings or features" if transposed else "languages"
        question = f"One column must name the {labelled}, and others must hold the data."
        raise Question(question, table.path, "roles", {}, "Use --role COLUMN=labels and --role COLUMN=data.")
    place = roles.index("labels")
    corner, labels = table.header[place], table.column(place)
    cells = list(zip(*map(table.column, data), strict=True))
    # A row with nothing but its label is a section's title, or a language yet to be filled in.
    rows = [row for row, label in enumerate(labels) if any(cells[row]) or (label and not transposed)]
    subheadings = [0] if transposed and rows[:1] == [0] and not labels[0] else []
    if unnamed := [row for row in rows[len(subheadings) :] if not labels[row]]:
        raise UserError(f"This row has nothing in the column “{corner}”.", table.path, table.lines[unnamed[0]])
    across = [table.header[at] for at in data]
    if not transposed:

        def kept(at: int) -> list[str]:
            return list(map(table.column(at).__getitem__, rows))

        about = [(table.header[at], kept(at)) for at, role in enumerate(roles) if role == "attribute"]
        return Grid(corner, list(map(restored_text, kept(place))), across, list(map(kept, data)), about)
    describing = {row: (labels[row], cells[row]) for row in rows if describes_items(labels[row], cells[row])}
    describing |= {row: ("Second heading", cells[row]) for row in subheadings}
    rows = [row for row in rows if row not in describing]
    judgements = None
    if "cognates" in roles:
        sets = [table.column(at + 1) if "cognates" in roles[at + 1 : at + 2] else ["?"] * len(labels) for at in data]
        judgements = [column[row] for row in rows for column in sets]
    topics = [restored_text(labels[row]) for row in rows]
    return Grid(corner, across, topics, [cells[row] for row in rows], list(describing.values()), judgements)
