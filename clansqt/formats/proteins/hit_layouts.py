"""Recognising a table of search hits, and finding its columns."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clansqt.formats.files import InputFile
from clansqt.formats.numbers.floats import float_or_nan
from clansqt.model.identifiers import NameIndex
from clansqt.model.pairs import Kind

_QUERY = ("qseqid", "qaccver", "qacc", "query", "queryid", "queryaccver", "queryacc", "qheader", "qtitle")
_TARGET = (
    "sseqid", "saccver", "sacc", "target", "subject", "subjectid", "subjectaccver", "subjectacc", "targetid",
    "theader", "stitle",
)  # fmt: skip
_EVALUE = ("evalue", "expectedvalue", "expectvalue")
_BITS = ("bitscore", "bits")
_OTHER_SCORES = ("alntmscore", "qtmscore", "ttmscore", "lddt", "pident", "fident", "identity")
_TITLE_LINES = 5
_ONLY_AN_EVALUE = 1e-10

Lines = Sequence[tuple[int, str]]
"""Each with its index in the file."""


@dataclass(frozen=True)
class HitLayout:
    separator: str | None
    columns: tuple[int, int, int]
    width: int
    kind: Kind
    skip_lines: int
    header: str | None = None
    """Files that were joined repeat it."""
    decimal_comma: bool = False
    is_guessed: bool = False
    """The column of values was told from the others by its numbers alone."""


def hit_layout(file: InputFile, fewest_columns: int = 4) -> HitLayout | None:
    """From a header or a `# Fields:` comment, or else from what the columns hold."""
    lines = re.split(r"\r\n?|\n", file.head)
    content = [(index, line) for index, line in enumerate(lines) if line.strip(' \t,;"')]
    rows = [(index, line) for index, line in content if not line.lstrip().startswith("#")]
    if not rows:
        return None
    layout = _by_headings(content, rows) or _by_content(rows, fewest_columns)
    if layout is None:
        return None
    values = (cells[layout.columns[2]] for cells in _sample(rows, layout.separator) if len(cells) >= layout.width)
    return replace(layout, decimal_comma=any("," in cell and _number(cell) >= 0 for cell in values))


def _by_headings(content: Lines, rows: Lines) -> HitLayout | None:
    for index, line in content:
        if line.startswith("#") and "Fields:" in line and (below := [entry for entry in rows if entry[0] > index]):
            return _headed(line.partition("Fields:")[2].split(","), _separator(below[0][1]), index, None, below)
    for index, line in dict((*content[:_TITLE_LINES], *rows[:_TITLE_LINES])).items():
        separator = _separator(line)
        below = [entry for entry in rows if entry[0] > index]
        if layout := _headed(_cells(line.lstrip("# "), separator), separator, index + 1, line.strip(), below):
            return layout
    return None


def _by_content(rows: Lines, fewest_columns: int) -> HitLayout | None:
    """A user's own choice of columns may begin like the standard one, and have the E-value elsewhere."""
    standard, own = _by_standard_columns(rows), _by_own_columns(rows, fewest_columns)
    return own if standard is None or (own and own.columns != standard.columns) else standard


def _by_standard_columns(rows: Lines) -> HitLayout | None:
    """Below any title, which has no numbers past its second cell."""
    for place, (index, line) in enumerate(rows[:_TITLE_LINES]):
        separator = _separator(line)
        cells = _cells(line, separator)
        if _is_standard(cells):
            sample = _sample(rows[place:], separator)
            if sum(map(_is_standard, sample)) > len(sample) / 2:
                return _checked(HitLayout(separator, (0, 1, 10), 12, Kind.EVALUE, index), sample, 11)
        if separator and not all(np.isnan(_number(cell)) for cell in cells[2:]):
            break
    return None


def _by_own_columns(rows: Lines, fewest_columns: int) -> HitLayout | None:
    """Only E-values come near zero without being zero, and scores are highest for a hit to the query itself."""
    separator = _separator(rows[0][1])
    # The head may end inside a line.
    sample = _sample(rows[:-1] or rows, separator)
    width = len(sample[0])
    if width < fewest_columns or any(len(cells) != width for cells in sample):
        return None
    if (target := _target_column(sample)) is None:
        return None
    numbers = np.array([[_number(cell) for cell in cells] for cells in sample])
    numeric = [at for at in range(1, width) if at != target and (numbers[:, at] >= 0).all()]
    if 2 + len(numeric) < fewest_columns:
        return None
    tiny = [at for at in numeric if ((numbers[:, at] > 0) & (numbers[:, at] < _ONLY_AN_EVALUE)).any()]
    if len(tiny) == 1:
        return HitLayout(separator, (0, target, tiny[0]), width, Kind.EVALUE, 0, is_guessed=True)
    if width == 3 and _self_hit_is_highest(sample):
        return HitLayout(separator, (0, 1, 2), width, Kind.SCORE, 0, is_guessed=True)
    return None


def _target_column(sample: list[list[str]]) -> int | None:
    """The first that names a query again. Items may be numbered, but then it is the second."""
    queries = NameIndex([cells[0] for cells in sample])
    for at, cell in enumerate(sample[0][1:], 1):
        may_be_name = np.isnan(_number(cell)) or (at == 1 and cell.isdecimal())
        if may_be_name and any(queries.rows(cells[at]) for cells in sample):
            return at
    return None


def _self_hit_is_highest(sample: list[list[str]]) -> bool:
    query = NameIndex([sample[0][0]])
    own = [_number(score) for name, target, score in sample if query.rows(name) and query.rows(target)]
    others = [_number(score) for name, target, score in sample if query.rows(name) and not query.rows(target)]
    return bool(own and others) and max(own) >= max(others) and max(own) > min(others)


def _separator(line: str) -> str | None:
    """None for runs of blanks."""
    # Beside semicolons, commas are decimal.
    return "\t" if "\t" in line else next((mark for mark in ";," if line.count(mark) > 1), None)


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])] if separator else line.split()


def _sample(rows: Lines, separator: str | None) -> list[list[str]]:
    return [_cells(line, separator) for _, line in rows[:200]]


def _number(cell: str) -> float:
    return float_or_nan(cell.replace(",", "."))


def _is_standard(cells: list[str]) -> bool:
    """Whether columns 3 to 12 can be an alignment's identity, length, mismatches, gaps, ends and scores."""
    if len(cells) < 12:
        return False
    identity, *counts, evalue, bits = map(_number, cells[2:12])
    if not all(count >= 0 and count.is_integer() for count in counts):
        return False
    length, mismatches, _, start, end, *_ = counts
    fits = mismatches < length and length / 4 <= abs(end - start) + 1 <= 3 * length
    return fits and length > 4 and 0 <= identity <= 100 and evalue >= 0 and bits > 0


def _headed(
    headings: list[str],
    separator: str | None,
    skip_lines: int,
    header: str | None,
    rows: Lines,
) -> HitLayout | None:
    keys = [re.sub("[^a-z]", "", heading.lower()) for heading in headings]

    def column(*names: str) -> int | None:
        return next((keys.index(name) for name in names if name in keys), None)

    query, target, bits = column(*_QUERY), column(*_TARGET), column(*_BITS)
    value = column(*_EVALUE, *_BITS, *_OTHER_SCORES)
    if query is None or target is None or value is None:
        return None
    width = max(query, target, value, bits or 0) + 1
    kind = Kind.EVALUE if keys[value] in _EVALUE else Kind.SCORE
    layout = HitLayout(separator, (query, target, value), width, kind, skip_lines, header)
    return _checked(layout, _sample(rows, separator), bits)


def _checked(layout: HitLayout, sample: list[list[str]], bits: int | None) -> HitLayout:
    """Foldseek's TM-align mode puts TM-scores in the E-value's column. They rise with the bits."""
    sample = [cells for cells in sample if len(cells) >= layout.width]
    if bits is None or layout.kind is not Kind.EVALUE or len(sample) < 3:
        return layout
    values, scores = (np.array([_number(cells[at]) for cells in sample]) for at in (layout.columns[2], bits))
    if not np.isfinite([values, scores]).all():
        return layout
    agreement = np.sign(values[:, None] - values) * np.sign(scores[:, None] - scores)
    rises = values.min() > 1e-3 and values.max() < 1.1 and agreement.mean() > 0.2
    return replace(layout, kind=Kind.SIMILARITY) if rises else layout
