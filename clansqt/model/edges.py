"""The pairs that pass the cutoff, and how strongly they attract."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.core.settings import Settings, option
from clansqt.model.arrays import Floats, Rows
from clansqt.model.pairs import Kind, Pairs, Places

_STRONGEST = 1e30
"""Attractions are float32."""


@dataclass(frozen=True)
class EdgeRule(Settings):
    cutoff: float | None = option(
        None,
        "Cutoff",
        "Pairs at least this close become edges. In the data's own units.",
        of=float,
        unset="None: all pairs",
    )
    strongest: int = option(
        0,
        "Strongest links",
        "Link each item to this many of its closest partners instead of using the cutoff. "
        "This keeps the relations between clusters visible. 0 uses the cutoff.",
        limits=(0, 100),
    )
    rescale: bool = option(False, "Rescale to 0–1", "Stretch the edges' attractions to run from 0 to 1.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.cutoff is not None and not np.isfinite(self.cutoff):
            raise UserError(f"The cutoff must be a finite number, not {self.cutoff}.")


@dataclass(frozen=True, eq=False)
class Edges:
    """Distinct edges among `size` nodes, ordered by (first, second) with first < second."""

    size: int
    first: Rows
    second: Rows
    attraction: NDArray[np.float32]

    def __len__(self) -> int:
        return len(self.first)

    def degrees(self) -> NDArray[np.intp]:
        return np.bincount(self.first, minlength=self.size) + np.bincount(self.second, minlength=self.size)


def edges_of(pairs: Pairs, rule: EdgeRule) -> Edges:
    places = passing(pairs, rule)
    attraction = attractions(pairs, places)
    if rule.rescale and len(places):
        attraction = np.copysign(_stretched(np.abs(attraction)), attraction)
    if pairs.kind is Kind.ATTRACTION:
        np.clip(attraction, -_STRONGEST, _STRONGEST, out=attraction)
    return Edges(pairs.size, *pairs.ends(places), attraction.astype(np.float32))


def passing(pairs: Pairs, rule: EdgeRule) -> Places:
    """The merged pairs that the rule makes edges."""
    limit = -np.inf
    if rule.strongest:
        from clansqt.model.strongest import kth_closeness

        needed = kth_closeness(pairs, rule.strongest)
        limit = np.fmin.reduce(needed, initial=np.inf)
    elif rule.cutoff is not None:
        unsigned = pairs.kind in (Kind.EVALUE, Kind.ATTRACTION)
        limit = float(pairs.kind.closeness(max(rule.cutoff, 0) if unsigned else rule.cutoff))
    if pairs.kind is Kind.EVALUE:
        limit = max(limit, np.finfo(float).tiny)
    places = np.flatnonzero(pairs.closeness >= limit)
    if rule.strongest:
        first, second = pairs.ends(places)
        places = places[pairs.closeness[places] >= np.minimum(needed[first], needed[second])]
    return places


def attractions(pairs: Pairs, places: Places) -> Floats:
    if pairs.kind is Kind.ATTRACTION:
        return pairs.merged[places]
    closeness = pairs.closeness[places]
    if pairs.kind is Kind.EVALUE:
        closeness /= closeness.max(where=np.isfinite(closeness), initial=0) or 1
        return np.minimum(closeness, 1, out=closeness)
    return _stretched(closeness, pairs.closeness_range)


def _stretched(values: Floats, bounds: tuple[float, float] | None = None) -> Floats:
    """Onto [0, 1], in place."""
    low, high = bounds or (values.min(), values.max())
    if not high > low:
        return np.ones_like(values)
    # Halved, since the range of finite values can overflow.
    values /= 2
    values -= low / 2
    values /= high / 2 - low / 2 or 1
    return values
