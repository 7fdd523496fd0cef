"""The pairs as the other programs get them: each once, with an E-value or an attraction from 0 to 1."""

from dataclasses import dataclass

import numpy as np

from clansqt.core.progress import report
from clansqt.model.arrays import Floats, Rows
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairList, PairMatrix, Pairs, Places

MOST_LISTED = 2_000_000
"""Of a matrix, whole or thinned. The other programs cannot open much more."""
_PAIRS_AT_ONCE = 1 << 17


@dataclass(frozen=True, eq=False)
class Listing:
    """A column that needed no change is the very array of the pairs."""

    block: str
    first: Rows
    second: Rows
    values: Floats


def listing_of(document: Document) -> Listing:
    pairs = document.pairs
    too_many = _is_matrix(document) and pairs.count > MOST_LISTED
    if isinstance(pairs, PairList) and not too_many and _each_once(pairs):
        first, second, values = pairs.first, pairs.second, pairs.values
    else:
        places = _strongest_and_best(pairs) if too_many else np.flatnonzero(~np.isnan(pairs.merged))
        first, second = pairs.ends(places)
        values = pairs.merged if len(places) == len(pairs.merged) else pairs.merged[places]
    if pairs.kind is Kind.EVALUE:
        return Listing("hsp", first, second, _clipped(values, np.finfo(float).max))
    return Listing("att", first, second, _clipped(_as_attractions(pairs, values), 1))


def listed_cutoff(pairs: Pairs, cutoff: float | None) -> float:
    """The `pval` that passes the same listed pairs."""
    if pairs.kind is Kind.EVALUE:
        return 1.0 if cutoff is None else max(float(cutoff), 0.0)
    return 0.0 if cutoff is None else float(np.clip(_as_attractions(pairs, np.array([cutoff]))[0], 0, 2))


def own_cutoff(pairs: Pairs, pval: float) -> float:
    """The reverse of `listed_cutoff`."""
    if pairs.kind is Kind.EVALUE:
        return pval
    low, high = _bounds(pairs)
    return pairs.kind.value_at(low + min(max(pval, 0), 2) * (high - low))


def _is_matrix(document: Document) -> bool:
    """A measure's list of distances or similarities is a matrix that was thinned; search hits are not."""
    is_measured = bool(document.recipe and document.recipe.measure)
    is_thinned = is_measured and document.pairs.kind in (Kind.DISTANCE, Kind.SIMILARITY)
    return is_thinned or isinstance(document.pairs, PairMatrix)


def _each_once(pairs: PairList) -> bool:
    return bool((pairs.first < pairs.second).all()) and pairs.count == len(pairs.values)


def _bounds(pairs: Pairs) -> tuple[float, float]:
    """The closeness that is listed as 0 and as 1."""
    if pairs.kind is Kind.ATTRACTION:
        return 0.0, float(pairs.merged.max(initial=1, where=np.isfinite(pairs.merged)))
    low, high = pairs.closeness_range
    return (low, high) if high > low else (high - max(abs(high), 1), high)


def _as_attractions(pairs: Pairs, values: Floats) -> Floats:
    low, high = _bounds(pairs)
    closeness = values if pairs.kind is Kind.ATTRACTION else pairs.kind.closeness(values)
    # Halved, so that no difference overflows.
    return closeness if (low, high) == (0, 1) else (closeness / 2 - low / 2) / ((high / 2 - low / 2) or 1)


def _clipped(values: Floats, highest: float) -> Floats:
    fits = values.min(initial=0) >= 0 and values.max(initial=0) <= highest
    return values if fits else np.nan_to_num(np.clip(values, 0, highest))


def _strongest_and_best(pairs: Pairs) -> Places:
    """At most `MOST_LISTED` places: the strongest pairs, and each item's best."""
    closeness, count = pairs.closeness, max(MOST_LISTED - pairs.size, 1)
    least = _least_of_largest(closeness, count)
    stronger = np.flatnonzero(closeness > least)
    equal = np.flatnonzero(closeness == least)
    chosen = np.zeros(len(closeness), dtype=bool)
    chosen[stronger] = True
    chosen[equal[np.linspace(0, len(equal) - 1, count - len(stronger)).astype(np.intp)]] = True
    chosen[_best_places(pairs)] = True
    return np.flatnonzero(chosen)


def _least_of_largest(values: Floats, count: int) -> float:
    """In blocks, since a copy of a whole matrix would add half to the memory."""
    largest, least = np.empty(0), -np.inf
    for start in range(0, len(values), count):
        report("Choosing the strongest pairs", start, len(values))
        block = values[start : start + count]
        largest = np.concatenate([largest, block[block > least]])
        if len(largest) >= count:
            largest.partition(-count)
            largest, least = largest[-count:], largest[-count]
    return least


def _best_places(pairs: Pairs) -> Places:
    best, best_places = np.full(pairs.size, -np.inf), np.full(pairs.size, -1)
    total = len(pairs.merged)
    for start in range(0, total, _PAIRS_AT_ONCE):
        report("Choosing each item's best pair", start, total)
        closeness = pairs.closeness[start : start + _PAIRS_AT_ONCE]
        for items in pairs.ends(np.arange(start, start + len(closeness))):
            better = np.flatnonzero(closeness > best.take(items))
            np.maximum.at(best, items[better], closeness[better])
            better = better[closeness[better] == best[items[better]]]
            best_places[items[better]] = start + better
    return best_places[best_places >= 0]
