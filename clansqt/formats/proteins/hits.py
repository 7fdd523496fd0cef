"""The tabular hits of BLAST, DIAMOND, MMseqs2 and Foldseek."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.numbers.floats import float_or_nan
from clansqt.formats.proteins.fasta import is_fasta, read_sequences
from clansqt.formats.reader import Files, Reading
from clansqt.model.arrays import as_rows
from clansqt.model.document import Document
from clansqt.model.identifiers import NameIndex
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note, ReadOptions

_QUERY = ("qseqid", "qaccver", "qacc", "query", "queryid", "queryaccver", "queryacc", "qheader", "qtitle")
_TARGET = (
    "sseqid", "saccver", "sacc", "target", "subject", "subjectid", "subjectaccver", "subjectacc", "targetid",
    "theader", "stitle",
)  # fmt: skip
_EVALUE = ("evalue", "expectedvalue", "expectvalue")
_BITS = ("bitscore", "bits")
_TITLE_LINES = 5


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


def hit_layout(file: InputFile) -> HitLayout | None:
    """From a header or a `# Fields:` comment, or else from the standard twelve columns."""
    lines = re.split(r"\r\n?|\n", file.head)
    content = [(index, line) for index, line in enumerate(lines) if line.strip(' \t,;"')]
    rows = [(index, line) for index, line in content if not line.lstrip().startswith("#")]
    if not rows:
        return None
    for _, line in content:
        if line.startswith("#") and "Fields:" in line:
            headings = line.partition("Fields:")[2].split(",")
            return _headed(headings, _separator(rows[0][1]), 0, None, rows)
    headers = [entry for entry in content[:_TITLE_LINES] if entry not in rows[:_TITLE_LINES]]
    for index, line in (*headers, *rows[:_TITLE_LINES]):
        separator = _separator(line)
        below = [entry for entry in rows if entry[0] > index]
        if layout := _headed(_cells(line.lstrip("# "), separator), separator, index + 1, line.strip(), below):
            return layout
    for place, (index, line) in enumerate(rows[:_TITLE_LINES]):
        separator = _separator(line)
        if len(_cells(line, separator)) >= 12 and sum(map(bool, _cells(line, separator))) > 3:
            sample = _sample(rows[place:], separator)
            if sum(map(_is_standard, sample)) <= len(sample) / 2 or not _is_standard(sample[0]):
                return None
            return _checked(HitLayout(separator, (0, 1, 10), 12, Kind.EVALUE, index), sample, 11)
        if any(not np.isnan(_number(cell)) for cell in _cells(line, separator)[2:]) and separator:
            return None
    return None


def _separator(line: str) -> str | None:
    mark = max(";,", key=lambda mark: line.count(mark) + (mark == ";" and line.count(mark) > 10) * len(line))
    return "\t" if "\t" in line else mark if line.count(mark) > 1 else None


def _cells(line: str, separator: str | None) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator), [])] if separator else line.split()


def _sample(rows: Sequence[tuple[int, str]], separator: str | None) -> list[list[str]]:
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
    rows: Sequence[tuple[int, str]],
) -> HitLayout | None:
    keys = [re.sub("[^a-z]", "", heading.lower()) for heading in headings]
    query, target, evalue, bits = (
        next((keys.index(name) for name in names if name in keys), None) for names in (_QUERY, _TARGET, _EVALUE, _BITS)
    )
    value = bits if evalue is None else evalue
    if query is None or target is None or value is None:
        return None
    width = max(query, target, value, bits or 0) + 1
    kind = Kind.SCORE if evalue is None else Kind.EVALUE
    layout = HitLayout(separator, (query, target, value), width, kind, skip_lines, header)
    return _checked(layout, _sample(rows, separator), bits)


def _checked(layout: HitLayout, sample: list[list[str]], bits: int | None) -> HitLayout:
    """Foldseek's TM-align mode puts TM-scores in the E-value's column. They rise with the bits."""
    sample = [cells for cells in sample if len(cells) >= layout.width]
    layout = replace(layout, decimal_comma=layout.separator != ",")
    if bits is None or layout.kind is not Kind.EVALUE or len(sample) < 3:
        return layout
    values, scores = (np.array([_number(cells[at]) for cells in sample]) for at in (layout.columns[2], bits))
    agreement = np.sign(values[:, None] - values) * np.sign(scores[:, None] - scores)
    rises = values.min() > 1e-3 and values.max() < 1.1 and np.nanmean(agreement) > 0.2
    return replace(layout, kind=Kind.SIMILARITY) if rises else layout


def read_hits(files: Files, options: ReadOptions) -> Reading:
    from clansqt.formats.named_pairs import read_named_pairs

    fastas = [file for file in files if is_fasta(file)]
    tables = [file for file in files if file not in fastas]
    numbers: dict[str, int] = {}
    parts, kinds = [], set()
    for file in tables:
        layout = hit_layout(file)
        if layout is None:
            raise UserError("This is not a table of hits: it needs BLAST's 12 columns or a header.", file.path)
        part = read_named_pairs(
            file,
            separator=layout.separator,
            columns=layout.columns,
            width=layout.width,
            may_be_wider=True,
            skip_lines=layout.skip_lines,
            comments=("#", "Search has CONVERGED", *filter(None, [layout.header])),
            decimal_comma=layout.decimal_comma,
        )
        kinds.add(options.values or layout.kind)
        if len(kinds) > 1:
            raise UserError(f"These hits hold another kind of value than those in {files[0].name}.", file.path)
        if Kind.EVALUE in kinds and part.values.min(initial=0) < 0:
            raise UserError(f"Column {layout.columns[2] + 1} has a negative E-value.", file.path)
        rows = as_rows([numbers.setdefault(name, len(numbers)) for name in part.names])
        parts.append((rows[part.first], rows[part.second], part.values) if parts else part[1:])
    if not numbers:
        raise UserError("There are no hits in this file.", files[0].path)
    first, second, values = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    pairs = PairList(len(numbers), kinds.pop(), first, second, values, best_only=True)
    document = Document(tuple(numbers), pairs)
    notes: tuple[Note, ...] = ()
    if fastas:
        document, notes = _with_records(tuple(numbers), pairs, fastas)
    if len(parts) > 1:
        notes += (Note("The hits of these files were pooled", tuple(each.name for each in tables)),)
    if pairs.kind is Kind.SIMILARITY and options.values is None:
        notes += (Note("The E-value column holds TM-scores, which are read as similarities."),)
    return Reading(document, notes)


def _with_records(
    identifiers: tuple[str, ...], pairs: PairList, fastas: list[InputFile]
) -> tuple[Document, tuple[Note, ...]]:
    """The FASTA's records in their order and with their full names, then the hits that it lacks."""
    records, notes = read_sequences(fastas)
    index = NameIndex(records.names)
    rows: list[int] = []
    absent: list[str] = []
    for identifier in identifiers:
        found = index.rows(identifier)
        if len(found) > 1:
            raise UserError(
                f"{len(found)} records are called “{identifier}”, so their hits cannot be told apart. "
                "Make each header's first word unique and search again, or open the FASTA alone.",
                fastas[0].path,
            )
        rows.append(found[0] if found else len(records.names) + len(absent))
        if not found:
            absent.append(identifier)
    if len(absent) == len(identifiers):
        problem = f"None of the hits' names, such as “{absent[0]}”, is in this FASTA. Open one of the two alone."
        raise UserError(problem, fastas[0].path)
    if absent:
        notes += (Note("These hits are not in the FASTA, so they have no sequence.", tuple(absent)),)
    names, renumbered = (*records.names, *absent), as_rows(rows)
    places = as_rows(np.r_[: len(records.names), [-1] * len(absent)])
    document = Document(
        names,
        replace(pairs, size=len(names), first=renumbered[pairs.first], second=renumbered[pairs.second]),
        sequences=records.sequences + ("",) * len(absent),
        attributes=tuple(attribute.take(places) for attribute in records.attributes),
    )
    return document, notes
