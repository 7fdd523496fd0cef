"""Which items are being worked on."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clansqt.model.arrays import NO_ROWS, Floats, Rows, mask_of, rows_of


@dataclass(frozen=True, eq=False)
class Subset:
    rows: Rows
    outer_positions: Floats | None
    """The positions to go back to when the subset is left."""


@dataclass(frozen=True, eq=False)
class Scope:
    """The innermost of the nested subsets, without the items left out."""

    left_out: Rows = field(default_factory=lambda: NO_ROWS)
    subsets: tuple[Subset, ...] = ()

    @cached_property
    def is_whole(self) -> bool:
        return not self.subsets and not len(self.left_out)

    def rows(self, size: int) -> Rows:
        shown = mask_of(self.subsets[-1].rows, size) if self.subsets else np.ones(size, dtype=bool)
        shown[self.left_out] = False
        return rows_of(shown)


WHOLE = Scope()
