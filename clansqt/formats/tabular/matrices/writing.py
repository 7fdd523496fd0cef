"""Square matrices as CSV, PHYLIP and NEXUS, written a block of rows at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import numpy as np

from clansqt.core import limits
from clansqt.core.errors import UserError
from clansqt.core.progress import in_blocks
from clansqt.formats.atomic import replacing
from clansqt.formats.nexus import quoted, taxa_block
from clansqt.formats.numbers.floats import format_floats
from clansqt.formats.tabular.cells import csv_line, safe_text, text_cell
from clansqt.formats.tabular.kinds import HEADINGS
from clansqt.model.arrays import Floats
from clansqt.model.names import distinct_names, renaming_notes
from clansqt.model.pairs import Kind, Pairs, row_starts
from clansqt.model.recipe import Note

_BLOCK_CELLS = 1 << 19


@dataclass(frozen=True)
class SquareRows:
    names: Sequence[str]
    kind: Kind
    blocks: Callable[[], Iterator[Floats]]
    """The whole square from the top, in blocks of rows that may be changed. NaN is missing."""


def rows_of_pairs(pairs: Pairs) -> Iterator[Floats]:
    size = pairs.size
    if size * (size - 1) // 2 > limits.MAX_PAIRS:
        problem = f"A matrix of {size:,} items has more than the limit of {limits.MAX_PAIRS:,} pairs."
        raise UserError(f"{problem} Write an edge list (.tsv) instead.")
    triangle, starts = pairs.condensed(), row_starts(size)
    offsets = starts[:-1] - np.arange(size) - 1

    def block(start: int, stop: int) -> Floats:
        cells = np.full((stop - start, size), np.nan)
        for row, values in enumerate(cells, start):
            values[:row] = triangle[offsets[:row] + row]
            values[row + 1 :] = triangle[starts[row] : starts[row + 1]]
        return cells

    return in_blocks("Writing the matrix", size, _BLOCK_CELLS // max(size, 1) + 1, block)


def write_csv(matrix: SquareRows, path: Path) -> list[Note]:
    """The corner says what the values are. A missing value is an empty cell."""
    names = printable_names(matrix.names)
    with replacing(path) as stream:
        stream.write(_mark_for(names) + csv_line([HEADINGS[matrix.kind], *names]).encode())
        _write_rows(stream, matrix, [f"{text_cell(name)}," for name in names], b",", b"")
    return spreadsheet_notes(matrix.names, names)


def write_phylip(matrix: SquareRows, path: Path) -> list[Note]:
    """Names of up to ten characters suit strict readers too."""
    plain = [re.sub(r"[\s()\[\]:;,']+", "_", _one_line(name)) for name in matrix.names]
    names = distinct_names(plain, "{}_{}")
    distances, notes = _as_distances(matrix)
    with replacing(path) as stream:
        stream.write(b"%d\n" % len(names))
        gaps = _write_rows(stream, distances, [f"{name:<10} " for name in names], b" ", b"?")
    if gaps:
        notes.append(Note(f"{gaps:,} pairs have no value and were written as ?, which not all programs accept."))
    return [*renaming_notes(matrix.names, names), *notes]


def write_nexus(matrix: SquareRows, path: Path) -> list[Note]:
    names = printable_names(matrix.names)
    distances, notes = _as_distances(matrix)
    remarks = "".join(f"[{note.text}]\n" for note in notes)
    form = f"DIMENSIONS NTAX={len(names)};\nFORMAT TRIANGLE=BOTH DIAGONAL LABELS MISSING=?;"
    with replacing(path) as stream:
        stream.write(f"#NEXUS\n{remarks}\n{taxa_block(names)}\nBEGIN DISTANCES;\n{form}\nMATRIX\n".encode())
        _write_rows(stream, distances, [f"{quoted(name)} " for name in names], b" ", b"?")
        stream.write(b";\nEND;\n")
    return [*renaming_notes(matrix.names, names), *notes]


def printable_names(names: Sequence[str]) -> list[str]:
    """Distinct, and each on one line."""
    return distinct_names(list(map(_one_line, names)))


def spreadsheet_notes(old: Sequence[str], new: Sequence[str]) -> list[Note]:
    guarded = tuple(name for name in new if safe_text(name) != name)
    text = "Names that got an apostrophe in front, so that spreadsheets do not run them as formulas"
    return renaming_notes(old, new) + ([Note(text, guarded)] if guarded else [])


def _one_line(name: str) -> str:
    return re.sub(r"[\x00-\x1f\u2028\ufeff]+", " ", name).strip() or "Unnamed"


def _mark_for(names: Sequence[str]) -> bytes:
    """Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark."""
    return b"" if all(map(str.isascii, names)) else b"\xef\xbb\xbf"


def _write_rows(stream: BinaryIO, matrix: SquareRows, labels: Sequence[str], joint: bytes, gap: bytes) -> int:
    """Returns the number of pairs without a value."""
    row = gaps = 0
    for block in matrix.blocks():
        for values in block:
            if matrix.kind is Kind.DISTANCE:
                values[row] = 0
            text = format_floats(values)[1:-1]
            if missing := len(values) - np.count_nonzero(np.isfinite(values)):
                text, gaps = text.replace(b"null", gap), gaps + int(missing)
            stream.writelines((labels[row].encode(), text if joint == b"," else text.replace(b",", joint), b"\n"))
            row += 1
    return gaps // 2


def _as_distances(matrix: SquareRows) -> tuple[SquareRows, list[Note]]:
    """Programs read these formats as distances, so any other value would be turned inside out."""
    if matrix.kind is Kind.DISTANCE:
        return matrix, []

    def closeness(block: Floats) -> Floats:
        return -np.log10(np.maximum(block, 5e-324)) if matrix.kind is Kind.EVALUE else block

    # The diagonal is left out, so that stored and streamed values give the same distances.
    top, row = 1.0, 0
    for block in matrix.blocks():
        block[np.arange(len(block)), np.arange(row, row + len(block))] = np.nan
        top, row = float(np.fmax.reduce(closeness(block), axis=None, initial=top)), row + len(block)
    formula = f"{top!r} + log10(E-value)" if matrix.kind is Kind.EVALUE else f"{top!r} - {matrix.kind}"
    note = Note(f"This format holds distances, so each value was written as {formula}.")
    return SquareRows(matrix.names, Kind.DISTANCE, lambda: (top - closeness(each) for each in matrix.blocks())), [note]
