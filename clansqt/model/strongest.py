"""Each item's strongest links, and the cutoff that they suggest."""

import math
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import cache

import numpy as np
from numpy.typing import NDArray

from clansqt.model.arrays import NO_ROWS, Floats, Rows
from clansqt.model.pairs import Kind, PairMatrix, Pairs, row_starts

SEARCH_CUTOFF = 1e-4
_WORTH_COMPILING = 100_000


def _offer(best: Floats, starts: NDArray[np.int64], partners: Rows, closeness: Floats) -> None:
    """Keep each column of `best` as that item's largest values, ascending.

    Item i's pairs with later items begin at `starts[i]`. Without `partners` it has them all.
    """
    weakest = best[0]
    for one in range(len(weakest)):
        for pair in range(starts[one], starts[one + 1]):
            value = closeness[pair]
            other = partners[pair] if len(partners) else pair - starts[one] + one + 1
            if value > weakest[one] or value > weakest[other]:
                for item in (one, other):
                    slot = 0
                    while slot < len(best) and best[slot, item] < value:
                        if slot:
                            best[slot - 1, item] = best[slot, item]
                        best[slot, item] = value
                        slot += 1


@cache
def _compiled_offer() -> Callable[..., None]:
    from clansqt.core.kernels import kernel

    return kernel()(_offer)


def kth_closeness(pairs: Pairs, k: int) -> Floats:
    """The closeness of each item's k-th strongest link, or of its last; NaN if it has none."""
    starts, partners = row_starts(pairs.size), NO_ROWS
    if not isinstance(pairs, PairMatrix):
        first, partners = pairs.ends(np.arange(len(pairs.merged)))
        starts = np.searchsorted(first, np.arange(pairs.size + 1, dtype=first.dtype))
    best = np.full((k, pairs.size), -np.inf)
    # A small map is on screen before numba could be loaded.
    offer = _compiled_offer() if len(pairs.merged) + 2 * k * best.size > _WORTH_COMPILING else _offer
    offer(best, starts, partners, pairs.closeness)
    best[best == -np.inf] = np.nan
    return np.fmin.reduce(best, axis=0)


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
    return _rounded_looser(pairs.kind, cutoff, 2 - math.floor(math.log10(scale))) if scale else cutoff


def _rounded_looser(kind: Kind, value: float, digits: int) -> float:
    """The value with `digits` decimal places, such that all pairs that passed still do."""
    exact = Decimal(repr(float(value)))
    if not exact.is_finite() or int(exact.as_tuple().exponent) >= -digits:
        return value
    direction = ROUND_CEILING if kind in (Kind.EVALUE, Kind.DISTANCE) else ROUND_FLOOR
    return float(exact.quantize(Decimal(1).scaleb(-digits), direction))
