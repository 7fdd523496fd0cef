"""Each item's strongest links, and the cutoff that they suggest."""

import math

import numpy as np

from clansqt.core.kernels import kernel
from clansqt.model.arrays import Floats, Rows
from clansqt.model.cutoffs import rounded_looser
from clansqt.model.pairs import Kind, Pairs

SEARCH_CUTOFF = 1e-4
_BLOCK = 1 << 20


@kernel()
def _offer(best: Floats, first: Rows, second: Rows, closeness: Floats) -> None:
    """Keep each row of `best` as the largest values offered to that item, ascending."""
    width = best.shape[1]
    for pair in range(len(first)):
        value = closeness[pair]
        for item in (first[pair], second[pair]):
            if value > best[item, 0]:
                slot = 0
                while slot + 1 < width and best[item, slot + 1] < value:
                    best[item, slot] = best[item, slot + 1]
                    slot += 1
                best[item, slot] = value


def kth_closeness(pairs: Pairs, k: int) -> Floats:
    """The closeness of each item's k-th strongest link, or of its last; NaN if it has none."""
    best = np.full((pairs.size, k), -np.inf)
    for start in range(0, len(pairs.merged), _BLOCK):
        places = np.arange(start, min(start + _BLOCK, len(pairs.merged)))
        _offer(best, *pairs.ends(places), pairs.closeness[start : start + _BLOCK])
    best[best == -np.inf] = np.nan
    return np.fmin.reduce(best, axis=1)


def suggested_cutoff(pairs: Pairs) -> float | None:
    """The strictest cutoff at which 90% of the items keep three links, or all that they have."""
    if pairs.kind is Kind.EVALUE:
        return SEARCH_CUTOFF
    needed = kth_closeness(pairs, 3)
    needed = np.sort(needed[~np.isnan(needed)])
    if not len(needed):
        return None
    cutoff = pairs.kind.value_at(needed[len(needed) // 10])
    low, high = pairs.closeness_range
    # Three digits of the cutoff itself, or of the values' range if that is narrower.
    scale = min(abs(cutoff), high - low)
    return rounded_looser(pairs.kind, cutoff, 2 - math.floor(math.log10(scale))) if scale else cutoff
