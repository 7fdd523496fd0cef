"""The built-in search, in tiles of about equal work.

Every pair gets its best stretch without gaps, which is several times quicker than a full alignment.
Pairs in which that stands out are then aligned exactly.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clansqt.measures.distributed import spread
from clansqt.measures.search.hits import Hits
from clansqt.measures.search.lanes import LANES, gapless_scores, gapped_scores
from clansqt.measures.search.masking import masked
from clansqt.measures.search.scoring import LETTERS, Encoded, Scoring, encode
from clansqt.measures.search.settings import SearchSettings
from clansqt.measures.search.statistics import Significance
from clansqt.model.arrays import Floats, Rows, as_rows, rows_of

_TILE_CELLS = 6_000_000_000
_TILE_QUERIES = 8192
_BY_CHANCE = 0.05
"""The share of unrelated pairs that are aligned in full."""
_TRIGGER_BITS = 22
"""What blastp asks of a stretch before it allows gaps. No pair needs more here."""
_WORTH_A_ROW = LANES // 3


@dataclass(frozen=True, eq=False)
class _Search:
    sequences: Encoded
    order: Rows
    """Which of the caller's sequences lies at each place."""
    tiles: NDArray[np.int64]
    """First query, end of the queries, first target."""
    settings: SearchSettings
    significance: Significance


def search(sequences: Sequence[str], settings: SearchSettings, residues: int, known: int) -> Iterator[Hits]:
    """Each pair once, but for those among the first `known` sequences."""
    lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
    # Lanes run until their longest target ends, so sequences of like length go together. With the
    # longest first, a giant is a query to the others, and holds up no lanes.
    order = as_rows(np.lexsort((-lengths, np.arange(len(sequences)) >= known)))
    encoded, significance = _prepared([sequences[row] for row in order], settings, residues)
    shared = _Search(encoded, order, _tiles(encoded, known), settings, significance)
    return spread("Aligning sequences", len(shared.tiles), 1, _search_tile, shared)


def pair_significance(query: str, target: str, settings: SearchSettings, residues: int) -> tuple[float, float]:
    """The E-value and bit score of one pair's full alignment."""
    encoded, significance = _prepared([query, target], settings, residues)
    first, second = as_rows([0]), as_rows([1])
    [scores] = gapped_scores(encoded, first, second, settings.scoring)
    evalues, bits = significance.of(_uncapped(scores, encoded, first, second, settings.scoring), first, second)
    return evalues.item(), bits.item()


def _uncapped(scores: NDArray[np.int16], sequences: Encoded, first: Rows, second: Rows, scoring: Scoring) -> Floats:
    """Close relatives of over 6,000 residues outgrow the lanes' 16 bits, and are aligned again without them."""
    from clansqt.measures.search.matches import exact_score

    def letters(row: int) -> str:
        return "".join(LETTERS[code] for code in sequences.codes[sequences.bounds[row] : sequences.bounds[row + 1]])

    exact = scores.astype(np.float64)
    for pair in rows_of(scores == np.iinfo(np.int16).max):
        exact[pair] = exact_score(letters(first[pair]), letters(second[pair]), scoring)
    return exact


def _prepared(sequences: Sequence[str], settings: SearchSettings, residues: int) -> tuple[Encoded, Significance]:
    encoded = masked(encode(sequences)) if settings.composition else encode(sequences)
    return encoded, Significance(encoded, settings.scoring, residues, settings.composition)


def _tiles(sequences: Encoded, known: int) -> NDArray[np.int64]:
    _, bounds, lengths = sequences
    tiles = [np.empty((0, 3), np.int64)]
    for target in range(known, len(lengths), LANES):
        end = min(target + LANES, len(lengths))
        cells = int(bounds[end]) * int(lengths[target]) * LANES
        parts = max(cells // _TILE_CELLS, end // _TILE_QUERIES) + 1
        cuts = np.unique(np.searchsorted(bounds, np.linspace(0, bounds[end], parts + 1)))
        tiles.append(np.column_stack([cuts[:-1], cuts[1:], np.full(len(cuts) - 1, target)]))
    return np.concatenate(tiles)


def _search_tile(search: _Search, tile: int, _: int) -> Hits:
    sequences, scoring = search.sequences, search.settings.scoring
    start, stop, target = search.tiles[tile]
    queries = np.arange(start, stop, dtype=np.int32)
    targets = np.arange(target, min(target + LANES, len(search.order)), dtype=np.int32)
    wanted = _promising(sequences, queries, targets, scoring) & (queries[:, None] < targets)
    capped = _wanted_scores(sequences, queries, targets, wanted, scoring)[wanted]
    rows, lanes = np.nonzero(wanted)
    first, second = queries[rows], targets[lanes]
    # E-values reach 0 long before the cap.
    scores = _uncapped(capped, sequences, first, second, scoring) if search.settings.bits_per_residue else capped
    evalues, bits = search.significance.of(scores, first, second)
    kept = evalues <= search.settings.max_evalue
    return Hits(search.order[first[kept]], search.order[second[kept]], evalues[kept], bits[kept])


def _promising(sequences: Encoded, queries: Rows, targets: Rows, scoring: Scoring) -> NDArray[np.bool_]:
    scale, k, *_ = scoring.ungapped
    query_nats, target_nats = (np.log(sequences.lengths[rows]) for rows in (queries, targets))
    nats = np.minimum(query_nats[:, None] + (target_nats - math.log(_BY_CHANCE)), _TRIGGER_BITS * math.log(2))
    return gapless_scores(sequences, queries, targets, scoring) >= np.floor((nats + math.log(k)) / scale)


def _wanted_scores(
    sequences: Encoded, queries: Rows, targets: Rows, wanted: NDArray[np.bool_], scoring: Scoring
) -> NDArray[np.int16]:
    """A query that wants many lanes takes them all. The other queries fill lanes themselves, a target at a time."""
    scores = np.zeros(wanted.shape, np.int16)
    whole = wanted.sum(axis=1) >= _WORTH_A_ROW
    if whole.any():
        scores[whole] = gapped_scores(sequences, queries[whole], targets, scoring)
    for lane, column in enumerate(wanted.T & ~whole):
        rows = rows_of(column)
        for start in range(0, len(rows), LANES):
            some = rows[start : start + LANES]
            [scores[some, lane]] = gapped_scores(sequences, targets[lane : lane + 1], queries[some], scoring)
    return scores
