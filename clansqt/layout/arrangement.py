"""The order in which a run keeps the nodes, and the clumps that it moves as one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clansqt.core.progress import report
from clansqt.layout.springs import SparseSprings, is_dense
from clansqt.model.arrays import Rows, as_rows
from clansqt.model.edges import Edges

_STAGE = "Laying out"

CLUMPED_FROM = 2000
"""With fewer nodes all positions stay in the processor's nearest cache, and any solver is fast."""


class Arrangement(NamedTuple):
    order: Rows
    """Row r of every array is the node `order[r]`."""
    clumps: Rows | None
    """Each row's clump, ascending from 0. Fixed nodes have one to themselves."""


def arranged(attracting: Edges, movable: NDArray[np.bool_]) -> Arrangement:
    """Linked nodes lie together in memory. Among them, rows of like length keep loops predictable."""
    nodes = np.arange(attracting.size, dtype=np.int32)
    if attracting.size < CLUMPED_FROM or is_dense(attracting):
        return Arrangement(nodes, None)
    report(_STAGE)
    springs = SparseSprings(attracting, nodes)
    report(_STAGE)
    labels = np.where(movable, springs.clumps(), -1)
    order = as_rows(np.argsort((labels.astype(np.int64) << 32) + springs.lengths, kind="stable"))
    labels = labels[order]
    report(_STAGE)
    return Arrangement(order, np.cumsum(np.diff(labels, prepend=labels[0]) > 0, dtype=np.int32))
