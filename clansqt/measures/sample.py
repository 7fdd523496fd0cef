"""Which items and meanings a measure works on."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clansqt.core.errors import UserError
from clansqt.model.arrays import Rows
from clansqt.model.dataset import Dataset
from clansqt.model.recipe import Note

Counts = NDArray[np.int64]


@dataclass(frozen=True)
class Sample:
    """The chosen rows that have enough data, and why the others went."""

    dataset: Dataset
    rows: Rows
    notes: tuple[Note, ...] = ()

    def keeping(self, kept: NDArray[np.bool_], reason: str) -> "Sample":
        """`kept` runs along `rows`; the reason completes "Left out 3 of 10 …"."""
        sample = self
        if not kept.all():
            gone = tuple(self.dataset.names[row] for row in self.rows[~kept])
            note = Note(f"Left out {len(gone):,} of {len(self.rows):,} {reason}", gone)
            sample = Sample(self.dataset, self.rows[kept], (*self.notes, note))
        if len(sample.rows) < 2:
            reasons = (note.text for note in sample.notes if note.items)
            raise UserError(" ".join(["Fewer than two items are left to compare.", *reasons]))
        return sample

    def noting(self, text: str, items: tuple[str, ...] = ()) -> "Sample":
        return Sample(self.dataset, self.rows, (*self.notes, Note(text, items)))

    def place_of(self, row: int) -> int:
        places = np.flatnonzero(self.rows == row)
        if not len(places):
            raise UserError(f"“{self.dataset.names[row]}” is not among the items that this measure compares.")
        return int(places[0])


def times_drawn(size: int, random: np.random.Generator | None) -> Counts:
    """How often each meaning or feature counts: once, or as drawn with replacement for the bootstrap."""
    if random is None:
        return np.ones(size, dtype=np.int64)
    return np.bincount(random.integers(size, size=size), minlength=size).astype(np.int64)
