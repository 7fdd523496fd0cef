"""The tabular hits of BLAST, DIAMOND, MMseqs2 and Foldseek."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from clansqt.core.errors import UserError
from clansqt.formats.files import InputFile
from clansqt.formats.proteins.fasta import is_fasta, read_sequences
from clansqt.formats.proteins.hit_layouts import HitLayout, hit_layout
from clansqt.formats.reader import Files, Reading
from clansqt.model.arrays import Floats, Rows, as_rows, mask_of, rows_of
from clansqt.model.document import Document
from clansqt.model.identifiers import NameIndex, first_word
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note, ReadOptions

if TYPE_CHECKING:
    from clansqt.formats.named_pairs import NamedPairs

_BLAST_REPORT = re.compile(r"\s*(PSI|T|DELTA)?BLAST[PNX]? \d+\.\d+|<\?xml[^<]*<(!DOCTYPE BlastOutput|BlastXML2)")
_USUAL_CAPS = {25: "DIAMOND", 300: "MMseqs2", 500: "BLAST", 1000: "Foldseek"}


def find_hits(files: Sequence[InputFile]) -> list[Files]:
    """Searches are often run in parts, so all tables of hits go together, and with the FASTA beside them."""
    fastas = tuple(filter(is_fasta, files))
    # Three columns alone are an edge list of any origin.
    tables = tuple(file for file in files if file not in fastas and hit_layout(file, 3 if fastas else 4))
    if tables:
        return [(*tables, *fastas)]
    return [] if fastas else [(file,) for file in files if _BLAST_REPORT.match(file.head)]


def read_hits(files: Files, options: ReadOptions) -> Reading:
    fastas = [file for file in files if is_fasta(file)]
    layouts = {file: _required_layout(file) for file in files if file not in fastas or len(fastas) == len(files)}
    kind, *other_kinds = {options.values or layout.kind for layout in layouts.values()}
    if other_kinds:
        raise UserError("These tables of hits hold different kinds of value. Open them one by one.", files[0].path)
    numbers: dict[str, int] = {}
    parts: list[tuple[Rows, Rows, Floats]] = []
    notes: list[Note] = []
    for file, layout in layouts.items():
        part = _read_table(file, layout, kind)
        rows = as_rows([numbers.setdefault(name, len(numbers)) for name in part.names])
        parts.append((rows[part.first], rows[part.second], part.values) if parts else part[1:])
        notes += _cap_notes(file, part)
        if layout.is_guessed and options.values is None:
            guess = "E-values" if kind is Kind.EVALUE else "scores"
            notes.append(Note(f"{file.name} has no header. Its column {layout.columns[2] + 1} is read as {guess}."))
    if not numbers:
        raise UserError("There are no hits in this file.", files[0].path)
    if len(parts) > 1:
        notes.append(Note("The hits of these files were pooled", tuple(file.name for file in layouts)))
    if kind is Kind.SIMILARITY and options.values is None:
        notes.append(Note("The E-value column holds TM-scores, which are read as similarities."))
    first, second, values = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    pairs = PairList(len(numbers), kind, first, second, values, best_only=True)
    names = tuple(numbers)
    document, remarks = _with_records(names, pairs, fastas) if fastas else _with_one_spelling(names, pairs)
    return Reading(document, (*notes, *remarks))


def _required_layout(file: InputFile) -> HitLayout:
    if layout := hit_layout(file, 3):
        return layout
    if _BLAST_REPORT.match(file.head):
        advice = "Search with -outfmt 6 or 7, or open the FASTA and let clansqt search."
        raise UserError(f"This is BLAST's report, not its table of hits. {advice}", file.path)
    raise UserError("This is not a table of hits: it needs BLAST's 12 columns or a header.", file.path)


def _read_table(file: InputFile, layout: HitLayout, kind: Kind) -> "NamedPairs":
    from clansqt.formats.named_pairs import read_named_pairs

    table = read_named_pairs(
        file,
        separator=layout.separator,
        columns=layout.columns,
        width=layout.width,
        may_be_wider=True,
        skip_lines=layout.skip_lines,
        comments=("#", "Search has CONVERGED", *filter(None, [layout.header])),
        decimal_comma=layout.decimal_comma,
    )
    if kind is Kind.EVALUE and table.values.min(initial=0) < 0:
        at = table.values.argmin()
        pair = f"{table.names[table.first[at]]} and {table.names[table.second[at]]}"
        raise UserError(f"The E-value of {pair}, in column {layout.columns[2] + 1}, is negative.", file.path)
    return table


def _cap_notes(file: InputFile, table: "NamedPairs") -> list[Note]:
    """A search with its program's default cap lacks most pairs of a large family, and nothing in the file says so."""
    _, first, second, _ = table
    is_another_pair = (np.diff(first, prepend=-1) != 0) | (np.diff(second, prepend=-1) != 0)
    counts = np.bincount(first[is_another_pair], minlength=1)
    most = int(counts.max())
    capped = np.count_nonzero(counts == most)
    if most not in _USUAL_CAPS or capped < 5 or most >= len(table.names):
        return []
    return [
        Note(
            f"In {file.name}, {capped:,} queries stop at exactly {most:,} hits, the default limit of "
            f"{_USUAL_CAPS[most]}. Pairs are probably missing: search with a higher limit, or open the FASTA alone."
        )
    ]


def _renumbered(pairs: PairList, rows: Rows, size: int) -> PairList:
    return replace(pairs, size=size, first=rows[pairs.first], second=rows[pairs.second])


def _with_one_spelling(names: tuple[str, ...], pairs: PairList) -> tuple[Document, tuple[Note, ...]]:
    """After makeblastdb -parse_seqids, the query sp|Q96SW2|CRBN_HUMAN is hit as Q96SW2."""
    is_query = mask_of(pairs.first, pairs.size)
    queries = rows_of(is_query)
    index = NameIndex([names[row] for row in queries])
    same_as = np.arange(pairs.size)
    for row in rows_of(~is_query):
        found = queries[index.rows(names[row])]
        if len(found) == 1 and "|" in names[row] + names[found[0]]:
            same_as[row] = found[0]
    respelled = tuple(f"{names[row]} = {names[query]}" for row, query in enumerate(same_as) if row != query)
    if not respelled:
        return Document(names, pairs), ()
    kept, rows = np.unique(same_as, return_inverse=True)
    document = Document(tuple(names[row] for row in kept), _renumbered(pairs, as_rows(rows), len(kept)))
    return document, (Note("Hits that were taken for the query with the same accession", respelled),)


def _with_records(
    identifiers: tuple[str, ...], pairs: PairList, fastas: list[InputFile]
) -> tuple[Document, tuple[Note, ...]]:
    """The FASTA's records in their order and with their full names, then the hits that it lacks."""
    records, notes = read_sequences(fastas)
    index, first_words = NameIndex(records.names), Counter(map(first_word, records.names))
    rows: list[int] = []
    absent: list[str] = []
    for identifier in identifiers:
        found = index.rows(identifier)
        if (count := max(len(found), first_words[identifier])) > 1:
            raise UserError(
                f"{count} records are called “{identifier}”, so their hits cannot be told apart. "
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
    names = (*records.names, *absent)
    places = as_rows(np.r_[: len(records.names), [-1] * len(absent)])
    document = Document(
        names,
        _renumbered(pairs, as_rows(rows), len(names)),
        sequences=records.sequences + ("",) * len(absent),
        attributes=tuple(attribute.take(places) for attribute in records.attributes),
    )
    return document, notes
