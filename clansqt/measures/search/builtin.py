"""The built-in search: every pair aligned exactly, in tiles of about equal work."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.measures.distributed import spread
from clansqt.measures.search.scoring import encode
from clansqt.measures.search.settings import SearchSettings
from clansqt.measures.search.smith_waterman import LANES, best_scores
from clansqt.measures.search.statistics import significance
from clansqt.model.arrays import Floats, Rows, as_rows

_TILE_CELLS = 2_000_000_000
_TILE_QUERIES = 8192


class Hits(NamedTuple):
    first: Rows
    second: Rows
    evalues: Floats
    bits: Floats


@dataclass(frozen=True, eq=False)
class _Search:
    codes: NDArray[np.uint8]
    bounds: NDArray[np.int64]
    order: Rows
    """Which sequence lies at each place of `bounds`."""
    tiles: NDArray[np.int64]
    """First query, end of the queries, first target."""
    settings: SearchSettings
    residues: int


def search(sequences: Sequence[str], settings: SearchSettings, residues: int, known: int) -> Iterator[Hits]:
    """Each pair once, but for those among the first `known` sequences."""
    lengths = np.fromiter(map(len, sequences), np.int64, len(sequences))
    # Lanes run until their longest target ends, so targets of like length go together.
    order = as_rows(np.r_[:known, known + np.argsort(lengths[known:], kind="stable")])
    codes, bounds = encode([sequences[row] for row in order])
    shared = _Search(codes, bounds, order, _tiles(bounds, known), settings, residues)
    return spread("Aligning sequences", len(shared.tiles), 1, _search_tile, shared)


def pair_significance(query: str, target: str, settings: SearchSettings, residues: int) -> tuple[float, float]:
    """The E-value and bit score that `search` gives one pair."""
    codes, bounds = encode([query, target])
    evalues, bits = _compared(codes, bounds[:2], bounds[1:], settings, residues)
    return evalues.item(), bits.item()


def _tiles(bounds: NDArray[np.int64], known: int) -> NDArray[np.int64]:
    count = len(bounds) - 1
    tiles = [np.empty((0, 3), np.int64)]
    for target in range(known, count, LANES):
        end = min(target + LANES, count)
        cells = int(bounds[end]) * int(bounds[end] - bounds[end - 1]) * LANES
        parts = max(cells // _TILE_CELLS, end // _TILE_QUERIES) + 1
        cuts = np.unique(np.searchsorted(bounds, np.linspace(0, bounds[end], parts + 1)))
        tiles.append(np.column_stack([cuts[:-1], cuts[1:], np.full(len(cuts) - 1, target)]))
    return np.concatenate(tiles)


def _search_tile(search: _Search, tile: int, _: int) -> Hits:
    start, stop, target = search.tiles[tile]
    queries, targets = search.bounds[start : stop + 1], search.bounds[target : target + LANES + 1]
    evalues, bits = _compared(search.codes, queries, targets, search.settings, search.residues)
    earlier = np.arange(start, stop)[:, None] < target + np.arange(len(targets) - 1)
    kept = np.nonzero(earlier & (evalues <= search.settings.max_evalue))
    return Hits(search.order[start + kept[0]], search.order[target + kept[1]], evalues[kept], bits[kept])


def _compared(
    codes: NDArray[np.uint8],
    queries: NDArray[np.int64],
    targets: NDArray[np.int64],
    settings: SearchSettings,
    residues: int,
) -> tuple[Floats, Floats]:
    scoring = settings.scoring
    scores = best_scores(codes, queries, targets, scoring.matrix, scoring.opening, scoring.extension)
    return significance(
        scores, codes, queries, targets, scoring.matrix, scoring.constants, residues, settings.composition
    )
