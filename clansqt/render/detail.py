"""How much of a crowded scene a frame draws."""

import math
from dataclasses import dataclass

from clansqt.scene.layers import Lines


@dataclass(frozen=True)
class Detail:
    line_share: float = 1.0
    """Of the lines that may be thinned."""
    marker_step: int = 1
    """Every so many markers are drawn."""
    smooth_lines: bool = True

    def count(self, lines: Lines) -> int:
        return math.ceil(len(lines.ends) * self.line_share) if lines.thinnable else len(lines.ends)

    def opacity(self, lines: Lines, gain: float = 1.0) -> float:
        """From 0 to 1. A line that is drawn for several, or thinner than it should be, makes up for it."""
        if lines.thinnable:
            gain *= min(self.line_share**-0.8, 8)
        opacity = lines.colour[3] / 255
        return opacity * gain if gain < 1 else 1 - (1 - opacity) ** gain


FULL = Detail()
