"""From sequences to pair values, with whichever program was chosen."""

from collections.abc import Sequence

import numpy as np

from clansqt.core import limits
from clansqt.measures.search import builtin, programs
from clansqt.measures.search.screening import bare, screened
from clansqt.measures.search.settings import SearchSettings
from clansqt.model.arrays import NO_ROWS, as_rows
from clansqt.model.pairs import Kind, PairList
from clansqt.model.recipe import Note


def pairs_among_all(
    names: Sequence[str], sequences: Sequence[str], settings: SearchSettings, known: int = 0
) -> tuple[PairList, tuple[Note, ...]]:
    """Like `searched_pairs`, but items that cannot be searched keep their numbers.

    With `known` items, E-values are those for a database of them alone, and notes concern the others.
    """
    sequences = list(map(bare, sequences))
    proteins = settings.program != "blastn"
    old, _ = screened(names[:known], sequences[:known], proteins)
    new, notes = screened(names[known:], sequences[known:], proteins)
    rows = as_rows(np.r_[old, known + new])
    residues = sum(len(sequences[row]) for row in old)
    pairs = searched_pairs([sequences[row] for row in rows], settings, known=len(old), residues=residues)
    return PairList(len(names), pairs.kind, rows[pairs.first], rows[pairs.second], pairs.values), notes


def searched_pairs(
    sequences: Sequence[str], settings: SearchSettings, *, known: int = 0, residues: int = 0
) -> PairList:
    """One value a pair, the better of its directions.

    The built-in search can skip the pairs among the first `known` sequences, and can reckon
    E-values for a database of other `residues` than these sequences'.
    """
    lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
    if settings.program == "built-in":
        blocks = builtin.search(sequences, settings, residues or int(lengths.sum()), known)
    else:
        blocks = programs.search(sequences, settings)
    all_keys, all_values, count = [NO_ROWS.astype(np.int64)], [np.empty(0)], 0
    for first, second, evalues, bits in blocks:
        count += len(first)
        limits.check_pairs(count)
        all_keys.append(np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second))
        all_values.append(bits / np.minimum(lengths[first], lengths[second]) if settings.bits_per_residue else evalues)
    keys = np.concatenate(all_keys)
    order = np.argsort(keys)
    keys, values = keys[order], np.concatenate(all_values)[order]
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    kind, better = (Kind.SCORE, np.maximum) if settings.bits_per_residue else (Kind.EVALUE, np.minimum)
    first, second = as_rows(keys[starts] >> 32), as_rows(keys[starts] & 0xFFFFFFFF)
    return PairList(len(sequences), kind, first, second, better.reduceat(values, starts))
