"""Turchi and Cristianini's permutation test: are the groups closer within than chance would have them?"""

from dataclasses import dataclass

import numpy as np

from clansqt.analysis.distances import Distances, distance_notes, distances_of, left_out
from clansqt.core.errors import UserError
from clansqt.core.memo import remember_last
from clansqt.core.progress import in_blocks
from clansqt.model.arrays import Floats, Rows, rows_of, starts_of
from clansqt.model.document import Document
from clansqt.model.pairs import Kind, PairMatrix, row_starts
from clansqt.model.recipe import Note
from clansqt.model.views import SeparationSettings

_SHUFFLES_A_BLOCK = 128


@dataclass(frozen=True, eq=False)
class Separation:
    ratio: float
    """The mean distance within groups over the mean distance between them."""
    p: float
    """(1 + shuffles with a ratio at least as low) / (1 + shuffles)."""
    within: float
    between: float
    items: int
    groups: int
    shuffled: Floats
    """The ratio of each shuffle."""

    @property
    def verdict(self) -> str:
        """If no shuffle did as well, only a bound on p is known."""
        bound = 1 / len(self.shuffled)
        sign, p = ("<", bound) if self.p < bound < 1 else ("=", self.p)
        return f"Ratio {self.ratio:.4f}, p {sign} {np.format_float_positional(p, 4, fractional=False, trim='-')}"

    @property
    def summary(self) -> str:
        return f"{self.verdict} ({self.items:,} items, {self.groups:,} groups, {len(self.shuffled):,} shuffles)"


def separation_of(document: Document) -> Separation:
    """For the active set of groups. An item in several counts for the top one that is not hidden."""
    owners = _owners(document)
    _check_groups(owners)
    distances = distances_of(document, "The separation test")
    return _tested(distances, owners[distances.places].tobytes(), document.views.separation)


def separation_notes(document: Document) -> list[Note]:
    return [
        *distance_notes(document),
        *left_out(document, document.rows[_owners(document) < 0], "in no group"),
    ]


def _owners(document: Document) -> Rows:
    return document.groups.owners(document.size, with_hidden=True)[document.rows]


def _check_groups(owners: Rows) -> None:
    sizes = np.unique(owners[owners >= 0], return_counts=True)[1]
    if len(sizes) < 2:
        raise UserError(
            f"The separation test compares groups, but there {'is only one' if len(sizes) else 'are none'}. "
            "Make at least two, for example from a column (--group-by COLUMN)."
        )
    if sizes.max() < 2:
        raise UserError("Every group has a single item, so there are no distances within groups.")


@remember_last
def _tested(distances: Distances, owner_bytes: bytes, settings: SeparationSettings) -> Separation:
    from clansqt.analysis.shuffling import sums_within

    owners = np.frombuffer(owner_bytes, dtype=np.int32)
    _check_groups(owners)
    grouped, condensed = rows_of(owners >= 0), distances.condensed
    if len(grouped) < distances.size:
        condensed = PairMatrix(distances.size, Kind.DISTANCE, condensed).restricted(grouped).values
    if not np.ptp(condensed):
        raise UserError("All distances between the grouped items are equal, so there is nothing to test.")
    _, labels, sizes = np.unique(owners[grouped], return_inverse=True, return_counts=True)
    starts, group_starts = row_starts(len(labels)), starts_of(sizes)

    def shuffled_sums(start: int, stop: int) -> Floats:
        labellings = np.tile(labels, (stop - start, 1))
        np.random.default_rng([settings.seed, start]).permuted(labellings, axis=1, out=labellings)
        return sums_within(condensed, starts, labellings, group_starts)

    observed = sums_within(condensed, starts, labels[None], group_starts)
    blocks = in_blocks("Shuffling the groups", settings.shuffles, _SHUFFLES_A_BLOCK, shuffled_sums)
    sums = np.concatenate([observed, *blocks])
    pairs_within = (sizes * (sizes - 1) // 2).sum()
    within, between = sums / pairs_within, (condensed.sum() - sums) / (len(condensed) - pairs_within)
    if between[0] <= 1e-12 * within[0]:
        raise UserError("All distances between the groups are zero, so the groups are not separated at all.")
    with np.errstate(divide="ignore"):
        ratios = within / between
    # The same grouping, summed in another order, must still count as "at least as low".
    p = np.mean(sums <= sums[0] * (1 + 1e-12))
    return Separation(
        float(ratios[0]), float(p), float(within[0]), float(between[0]), len(labels), len(sizes), ratios[1:]
    )
