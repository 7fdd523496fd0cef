"""The arrays that the layout's kernels work on."""

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Quads = NDArray[np.float32]
"""(n, 4): x, y, z and a spare, so that a node is one vector load."""

FARTHEST = 1e9
"""No coordinate grows past this, so that squares and their sums stay finite in float32."""


def new_quads(count: int) -> Quads:
    return np.zeros((count, 4), dtype=np.float32)
