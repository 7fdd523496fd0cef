"""A circular split system drawn in the plane, by the equal-angle rule (Dress & Huson 2004).

The circle is swept once. The splits that hold the current item form a path from the centre to it.
Where a split ends, it moves to the end of that path, and draws a box with each split that it passes.
"""

from dataclasses import dataclass

import numpy as np

from clansqt.core.memo import remember_last
from clansqt.core.progress import report
from clansqt.model.arrays import Floats, Rows, as_rows
from clansqt.model.trees import Splits
from clansqt.scene.layers import Points, segments
from clansqt.scene.views.common import unit_vectors

MOST_LINES = 400_000


@dataclass(frozen=True, eq=False)
class NetworkDrawing:
    positions: Points
    ends: Rows
    splits: Rows
    """The split that each line stands for."""
    leaves: Floats
    """In the order of the cycle."""
    directions: Floats
    is_outline: bool


@remember_last
def drawn(splits: Splits, outline: bool) -> NetworkDrawing:
    """The outline is drawn too if the whole network has more than `MOST_LINES`."""
    size = len(splits.cycle)
    steps = splits.weights[:, None] * unit_vectors(np.pi * (splits.starts + splits.stops - 1) / size)
    order = np.lexsort((-splits.stops, splits.starts))
    outline = outline or _crossings(splits) > MOST_LINES // 2
    sweep = _Outline(steps) if outline else _Boxes(steps)
    leaves = np.empty((size, 2))
    for place, opening in enumerate(np.split(order, np.searchsorted(splits.starts[order], range(1, size)))):
        report("Drawing the network", place, size)
        for split in [each for each in sweep.path[::-1] if splits.stops[each] == place]:
            sweep.close(split)
        for split in opening.tolist():
            sweep.open(split)
        leaves[place] = steps[sweep.path].sum(axis=0)
    starts, stops, names = map(np.concatenate, zip(*sweep.lines, strict=True))
    directions = unit_vectors(2 * np.pi * np.arange(size) / size)
    return NetworkDrawing(*segments(starts, stops), as_rows(names), leaves, directions, outline)


def _crossings(splits: Splits) -> int:
    starts, stops = splits.starts, splits.stops
    return sum(
        int(np.count_nonzero((start < starts) & (starts < stop) & (stop < stops)))
        for start, stop in zip(starts, stops, strict=True)
    )


class _Outline:
    def __init__(self, steps: Floats):
        self.steps = steps
        self.path: list[int] = []
        self.lines: list[tuple[Floats, Floats, list[int]]] = []
        self.tip = np.zeros((1, 2))

    def open(self, split: int) -> None:
        self.path.append(split)
        self.lines.append((self.tip, self.tip + self.steps[split], [split]))
        self.tip = self.tip + self.steps[split]

    def close(self, split: int) -> None:
        self.path.remove(split)
        self.lines.append((self.tip, self.tip - self.steps[split], [split]))
        self.tip = self.tip - self.steps[split]


class _Boxes(_Outline):
    def close(self, split: int) -> None:
        depth = self.path.index(split)
        del self.path[depth]
        self.tip = self.tip - self.steps[split]
        if passed := self.path[depth:]:
            corners = self.steps[self.path].cumsum(axis=0)[depth:]
            self.lines.append((corners - self.steps[passed], corners, passed))
            self.lines.append((corners, corners + self.steps[split], [split] * len(passed)))
