"""How the values of a map from elsewhere relate to those of the built-in search."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clansqt.core.progress import in_blocks
from clansqt.measures.search.builtin import pair_significance
from clansqt.measures.search.settings import SearchSettings
from clansqt.model.arrays import Floats, Rows, mask_of
from clansqt.model.pairs import Kind, Pairs

_SAMPLE = 300
_ENOUGH_FOR_A_SLOPE = 30
_LEAST_CORRELATION = 0.7


@dataclass(frozen=True)
class Scale:
    """The map's closeness is `slope` · the search's + `offset`."""

    kind: Kind
    slope: float = 1.0
    offset: float = 0.0

    def converted(self, values: Floats) -> Floats:
        if (self.slope, self.offset) == (1, 0):
            return values
        closeness = self.slope * self.kind.closeness(values) + self.offset
        return np.exp(-closeness) if self.kind is Kind.EVALUE else closeness


def scale_of(pairs: Pairs, sequences: Sequence[str], usable: Rows, settings: SearchSettings) -> Scale | None:
    """Aligns a sample of the map's pairs again. None if its values do not follow the alignments."""
    if pairs.kind not in (Kind.EVALUE, Kind.SCORE):
        return None
    first, second, theirs = _sample(pairs, usable)
    residues = sum(len(sequences[row]) for row in usable)

    def align(place: int, _: int) -> float:
        query, target = sequences[first[place]], sequences[second[place]]
        evalue, bits = pair_significance(query, target, settings, residues)
        return evalue if pairs.kind is Kind.EVALUE else bits / min(len(query), len(target))

    ours = pairs.kind.closeness(list(in_blocks("Finding the map's scale", len(theirs), 1, align)))
    ours, theirs = ours[np.isfinite(ours)], theirs[np.isfinite(ours)]
    if np.allclose(ours, theirs):
        return Scale(pairs.kind)
    order = np.argsort(ours)
    ours, theirs = ours[order], theirs[order]
    slope = 1.0
    if len(ours) >= _ENOUGH_FOR_A_SLOPE and np.ptp(ours) > 0.2 * np.abs(ours).max():
        # Tukey's resistant line: pairs with several matching stretches lie far off.
        third = len(ours) // 3
        rise, run = (np.median(each[-third:]) - np.median(each[:third]) for each in (theirs, ours))
        slope = rise / run if run else 1.0
        ranks = np.argsort(np.argsort(theirs))
        if not 0.5 < slope < 2 or np.corrcoef(ranks, np.arange(len(ranks)))[0, 1] < _LEAST_CORRELATION:
            return None
    # The weaker half decides, since that is where cutoffs lie.
    weaker = slice((len(ours) + 1) // 2)
    return Scale(pairs.kind, float(slope), float(np.median(theirs[weaker] - slope * ours[weaker])))


def _sample(pairs: Pairs, usable: Rows) -> tuple[Rows, Rows, Floats]:
    places = np.flatnonzero(np.isfinite(pairs.closeness))
    first, second = pairs.ends(places)
    is_usable = mask_of(usable, pairs.size)
    candidates = np.flatnonzero(is_usable[first] & is_usable[second])
    chosen = np.random.default_rng(0).choice(candidates, min(_SAMPLE, len(candidates)), replace=False)
    return first[chosen], second[chosen], pairs.closeness[places[chosen]]
