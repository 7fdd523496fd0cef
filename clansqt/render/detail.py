"""How much of a crowded scene a frame draws."""

import math
from dataclasses import dataclass

import numpy as np

from clansqt.model.arrays import Rows, as_rows
from clansqt.scene.layers import Lines, Markers
from clansqt.scene.projection import Projection
from clansqt.scene.shapes import REACH


@dataclass(frozen=True)
class Detail:
    line_share: float = 1.0
    """Of the lines that may be thinned."""
    most_markers: int | None = None
    """In one layer."""
    smooth_lines: bool = True

    def markers(self, layer: Markers, pane: Projection) -> Rows:
        """Those to draw, bottom first. Of too many, only the top one in each cell of a grid, which hides the rest."""
        x, y = pane.pixels(layer.positions)
        area = pane.area.grown(REACH * layer.scale * float(np.max(layer.sizes, initial=0)))
        seen = chosen = as_rows(np.flatnonzero(area.holds(x, y) & (np.asarray(layer.sizes) > 0)))
        x, y, cell = x[seen] - area.left, y[seen] - area.top, 1.5
        while self.most_markers and len(chosen) > self.most_markers:
            columns = int(area.width / cell) + 2
            tops = np.full(columns * (int(area.height / cell) + 2), -1, dtype=np.int32)
            tops[(y / cell).astype(np.intp) * columns + (x / cell).astype(np.intp)] = seen
            chosen = np.sort(tops[tops >= 0])
            cell *= max(1.2, math.sqrt(len(chosen) / self.most_markers))
        return chosen

    def count(self, lines: Lines) -> int:
        return math.ceil(len(lines.ends) * self.line_share) if lines.thinnable else len(lines.ends)

    def opacity(self, lines: Lines, gain: float = 1.0) -> float:
        """From 0 to 1. A line that is drawn for several, or thinner than it should be, makes up for it."""
        if lines.thinnable:
            gain *= min(self.line_share**-0.8, 8)
        opacity = lines.colour[3] / 255
        return opacity * gain if gain < 1 else 1 - (1 - opacity) ** gain


FULL = Detail()
