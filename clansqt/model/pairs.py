"""Pair values, as read and merged to one value a pair."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from clansqt.model.arrays import Floats, Rows, as_rows, places_of

Places = NDArray[np.intp]
"""Ascending indices into `Pairs.merged`."""


class Kind(StrEnum):
    EVALUE = "evalue"
    SCORE = "score"
    SIMILARITY = "similarity"
    DISTANCE = "distance"
    ATTRACTION = "attraction"

    @property
    def label(self) -> str:
        return "E-value" if self is Kind.EVALUE else self.value.capitalize()

    def closeness(self, values: ArrayLike) -> Floats:
        """Values on a scale where larger passes a stricter cutoff."""
        values = np.asarray(values, dtype=np.float64)
        if self is Kind.EVALUE:
            with np.errstate(divide="ignore"):
                return -np.log(values)
        if self is Kind.ATTRACTION:
            return np.abs(values)
        return -values if self is Kind.DISTANCE else values

    def value_at(self, closeness: float) -> float:
        if self is Kind.EVALUE:
            return float(np.exp(-closeness))
        return float(-closeness if self is Kind.DISTANCE else closeness)


def row_starts(size: int) -> NDArray[np.int64]:
    """Where each row begins in a condensed upper triangle, and its length last."""
    rows = np.arange(size + 1, dtype=np.int64)
    return rows * (2 * size - rows - 1) // 2


class Pairs(ABC):
    """The values between `size` items."""

    size: int
    kind: Kind

    @property
    @abstractmethod
    def merged(self) -> Floats:
        """One value a pair in the data's own units, ordered by (i, j) with i < j. NaN is missing."""

    @abstractmethod
    def ends(self, places: Places) -> tuple[Rows, Rows]:
        """The items i and j of the given merged pairs."""

    @abstractmethod
    def restricted(self, rows: Rows) -> "Pairs":
        """The pairs among the ascending `rows`, numbered by their place in it."""

    @abstractmethod
    def condensed(self) -> Floats:
        """The whole upper triangle by rows, with NaN for missing pairs."""

    @abstractmethod
    def value(self, i: int, j: int) -> float:
        """The merged value of two different items, or NaN."""

    @cached_property
    def closeness(self) -> Floats:
        return self.kind.closeness(self.merged)

    @cached_property
    def count(self) -> int:
        return len(self.merged) - int(np.count_nonzero(np.isnan(self.merged)))

    @cached_property
    def closeness_range(self) -> tuple[float, float]:
        """The smallest and largest finite closeness; zeros if there is none."""
        values = self.closeness
        low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
        if not (np.isfinite(low) and np.isfinite(high)):
            values = values[np.isfinite(values)]
            low, high = (values.min(), values.max()) if len(values) else (0, 0)
        return float(low), float(high)


@dataclass(frozen=True, eq=False)
class PairMatrix(Pairs):
    """A full matrix, as its condensed upper triangle."""

    size: int
    kind: Kind
    values: Floats

    @property
    def merged(self) -> Floats:
        return self.values

    def ends(self, places: Places) -> tuple[Rows, Rows]:
        starts = row_starts(self.size)
        counts = np.diff(np.searchsorted(places, starts))
        rows = np.arange(self.size, dtype=np.int32)
        return np.repeat(rows, counts), as_rows(places - np.repeat(starts[:-1] - rows - 1, counts))

    def restricted(self, rows: Rows) -> "PairMatrix":
        old, new = row_starts(self.size), row_starts(len(rows))
        values = np.empty(new[-1])
        for place, row in enumerate(rows):
            values[new[place] : new[place + 1]] = self.values[old[row] - row - 1 + rows[place + 1 :]]
        return PairMatrix(len(rows), self.kind, values)

    def condensed(self) -> Floats:
        return self.values

    def value(self, i: int, j: int) -> float:
        i, j = sorted((i, j))
        return float(self.values[row_starts(self.size)[i] + j - i - 1])


class _Merged(NamedTuple):
    first: Rows
    second: Rows
    values: Floats
    closeness: Floats | None = None


@dataclass(frozen=True, eq=False)
class PairList(Pairs):
    """Rows as read, with their directions, repeats and self-pairs.

    Repeats in one direction multiply (E-values), add up (scores) or are averaged, unless
    `best_only` takes the closest. The two directions are then averaged, E-values as logarithms.
    """

    size: int
    kind: Kind
    first: Rows
    second: Rows
    values: Floats
    best_only: bool = False

    @cached_property
    def is_merged(self) -> bool:
        """Whether the rows are already distinct, ordered and have i < j."""
        first, second = self.first, self.second
        ascends = (first[1:] > first[:-1]) | ((first[1:] == first[:-1]) & (second[1:] > second[:-1]))
        return bool(ascends.all() and (first < second).all())

    @cached_property
    def _merged(self) -> _Merged:
        if self.is_merged:
            return _Merged(self.first, self.second, self.values)
        first, second, values = self.first, self.second, self.values
        if not (distinct := first != second).all():
            first, second, values = first[distinct], second[distinct], values[distinct]
        # The lower item, the higher one, and the direction.
        item_bits = int(self.size).bit_length()
        keys = np.minimum(first, second).astype(np.int64)
        keys <<= item_bits + 1
        keys |= np.maximum(first, second) << 1 | (first > second)
        values = values[_sort_stably(keys, 2 * item_bits + 1)]
        pair_starts = _run_starts(keys >> 1)
        pair_keys = keys[pair_starts] >> 1
        ends = as_rows(pair_keys >> item_bits), as_rows(pair_keys & (1 << item_bits) - 1)
        if len(pair_starts) == len(keys):
            return _Merged(*ends, values)

        terms = self.kind.closeness(values) if self.kind is Kind.EVALUE else values
        directed, starts = terms, pair_starts
        if (keys[1:] == keys[:-1]).any():
            direction_starts = _run_starts(keys)
            directed, starts = self._combined(terms, direction_starts), _run_starts(keys[direction_starts] >> 1)
        # A pair's first direction and its last, which may be the same.
        combined = (directed[starts] + directed[np.append(starts[1:], len(directed)) - 1]) / 2
        if self.kind is not Kind.EVALUE:
            return _Merged(*ends, combined)
        # A value that merging left alone must not pick up rounding from exp(log(p)).
        untouched = combined == terms[pair_starts]
        return _Merged(*ends, np.where(untouched, values[pair_starts], np.exp(-combined)), combined)

    def _combined(self, terms: Floats, starts: Places) -> Floats:
        if self.best_only:
            return (np.minimum if self.kind is Kind.DISTANCE else np.maximum).reduceat(terms, starts)
        if self.kind in (Kind.EVALUE, Kind.SCORE):
            return np.add.reduceat(terms, starts)
        return np.add.reduceat(terms, starts) / np.diff(starts, append=len(terms))

    @property
    def merged(self) -> Floats:
        return self._merged.values

    @cached_property
    def closeness(self) -> Floats:
        # Summed logarithms stay finite where the product of E-values underflows.
        summed = self._merged.closeness
        return self.kind.closeness(self.merged) if summed is None else summed

    def ends(self, places: Places) -> tuple[Rows, Rows]:
        if len(places) == len(self.merged):
            return self._merged.first, self._merged.second
        return self._merged.first[places], self._merged.second[places]

    def restricted(self, rows: Rows) -> "PairList":
        places = places_of(rows, self.size)
        first, second = places[self.first], places[self.second]
        kept = (first >= 0) & (second >= 0)
        return PairList(len(rows), self.kind, first[kept], second[kept], self.values[kept], self.best_only)

    def condensed(self) -> Floats:
        starts = row_starts(self.size)
        first, second = self._merged.first, self._merged.second
        triangle = np.full(starts[-1], np.nan)
        triangle[starts[first] + second - first - 1] = self.merged
        return triangle

    def value(self, i: int, j: int) -> float:
        i, j = sorted((i, j))
        start, stop = np.searchsorted(self._merged.first, as_rows([i, i + 1]))
        found = self.merged[start:stop][self._merged.second[start:stop] == j]
        return float(found[0]) if len(found) else np.nan


def _sort_stably(keys: NDArray[np.int64], key_bits: int) -> NDArray[np.int64]:
    """Sorts in place, and returns where each key was."""
    place_bits = len(keys).bit_length()
    if key_bits + place_bits > 63:
        order = np.argsort(keys, kind="stable")
        keys[:] = keys[order]
        return order
    # numpy sorts plain numbers ten times as fast as it finds their order.
    keys <<= place_bits
    keys |= np.arange(len(keys))
    keys.sort()
    order = keys & (1 << place_bits) - 1
    keys >>= place_bits
    return order


def _run_starts(keys: NDArray[np.int64]) -> Places:
    starts = np.ones(len(keys), dtype=bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return np.flatnonzero(starts)
