"""Which sequences can be searched, and what the user should know about the rest."""

import re
from collections import Counter
from collections.abc import Sequence

from clansqt.core.errors import UserError
from clansqt.measures.search.scoring import LETTERS
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.recipe import Note

MAX_RESIDUES = 100_000
"""Twice the longest known protein."""

_NOT_RESIDUE = re.compile(r"[^A-Z*]")
_ODD = re.compile(f"[^{LETTERS[:20]}X]")
_NUCLEOTIDES = re.compile("[ACGTUNRYKMSWBDHV]{20,}")


def bare(sequence: str) -> str:
    """Maps from other programs may hold gaps and small letters."""
    return _NOT_RESIDUE.sub("", sequence.upper())


def is_unknown(sequence: str) -> bool:
    return not sequence.strip("X*")


def looks_like_nucleotides(sequence: str) -> bool:
    if not _NUCLEOTIDES.fullmatch(sequence):
        return False
    counts = [sequence.count(base) for base in "ACGTU"]
    return sum(map(bool, counts)) > 3 and sum(counts) + sequence.count("N") >= 0.95 * len(sequence)


def screened(names: Sequence[str], sequences: Sequence[str], proteins: bool) -> tuple[Rows, tuple[Note, ...]]:
    """The rows that can be searched."""
    empty, long, foreign, odd, repeated = [], [], [], [], []
    rows = []
    copies = Counter(sequences)
    for row, (name, sequence) in enumerate(zip(names, sequences, strict=True)):
        if is_unknown(sequence):
            empty.append(name)
        elif proteins and looks_like_nucleotides(sequence):
            foreign.append(name)
        elif proteins and len(sequence) > MAX_RESIDUES:
            long.append(name)
        else:
            rows.append(row)
            if proteins and _ODD.search(sequence):
                odd.append(name)
            if copies[sequence] > 1:
                repeated.append(name)
    if len(foreign) > len(rows):
        raise UserError(
            f"These are nucleotide sequences, such as “{foreign[0]}”. Translate them, "
            "or search with blastn (--program blastn), which needs BLAST+."
        )
    notes = (
        Note("Left out of the search for lack of residues", tuple(empty)),
        Note("Left out of the search as nucleotide sequences", tuple(foreign)),
        Note(f"Left out of the search as longer than {MAX_RESIDUES:,} residues", tuple(long)),
        Note("Sequences with rare letters (B, Z and * are scored as such, U as C, O as K, J as X)", tuple(odd)),
        Note("Sequences that occur more than once, each kept as an item", tuple(repeated)),
    )
    return as_rows(rows), tuple(note for note in notes if note.items)
